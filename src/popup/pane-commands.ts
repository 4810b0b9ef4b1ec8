import { plural } from '../text/text.ts';
import type { KeyBinding } from './key-bindings.ts';
import type { Host } from './view.ts';

export function jumpBinding(host: Host, paneId: string): KeyBinding {
  const jump = async () => {
    await host.actions.jump(paneId);
    host.quit();
  };
  return { keys: ['J'], help: 'Jump to the pane', hint: 'jump', run: () => host.perform('Jumping', jump) };
}

/** Leaves the text unsubmitted, and the user in front of it. */
export function pasteAndJump(host: Host, paneId: string, text: string): void {
  host.perform('Pasting', async () => {
    await host.actions.paste(paneId, text);
    // The text is in place, which a popup with no client to move must not report as a failure.
    await host.actions.jump(paneId).catch(() => {});
    host.quit();
  });
}

export function copyBinding(host: Host, help: string, textOf: () => string | Promise<string>): KeyBinding {
  const copy = async () => {
    const text = await textOf();
    if (text === '') throw new Error('There is nothing to copy.');
    await host.actions.copy(text);
    return `Copied ${plural(text.split('\n').length, 'line')}.`;
  };
  return { keys: ['y'], help, hint: 'copy', run: () => host.perform('Copying', copy) };
}
