import { EventCollector, historyCircumstances } from '../../../src/pane/shell/derive.ts';
import { Prompts } from '../../../src/screen/shell/prompts.ts';
import { ShellReader } from '../../../src/screen/shell/reader.ts';

/** A shell's reader for which each `look` is one capture. `cursorAfter` is what stands left of the cursor. */
export function lookedAtShell({ isJobRunning = false, prompts = new Prompts() } = {}) {
  const events = new EventCollector();
  const reader = new ShellReader(prompts, events);
  let now = 0;
  let address = 0;
  const look = (texts, { afterMs = 10, cursorAfter = '', ...changes } = {}) => {
    now += afterMs;
    address = changes.rewoundTo ?? address;
    const lines = texts.map((text, index) => ({ era: 0, address: address + 100 * index, text }));
    address += 100 * lines.length;
    const input = { era: 0, address, text: cursorAfter.trimEnd(), left: cursorAfter, isAtTop: false };
    const progress = { lines, input, rewoundTo: null, gap: null, mayRepaint: false, ...changes };
    const foreground = { kind: isJobRunning ? 'program' : 'carrier', group: null };
    const circumstances = historyCircumstances({ width: 80, folder: 'app' }, lines);
    reader.read(progress, { ...circumstances, now, foreground, isJobRunning });
  };
  const linesOf = (kind) =>
    [...events.drafts.values()]
      .filter((event) => event.kind === kind)
      .flatMap(({ id }) => events.bodies.get(id).text.split('\n'));
  const commands = () =>
    [...events.drafts.values()]
      .filter(({ kind }) => kind === 'command')
      .map(({ id, text }) => [text, events.bodies.get(id).text]);
  return { reader, look, linesOf, commands };
}
