import { joinUpdates } from '../../log/output-update.ts';
import type { Body } from '../../log/pane-record.ts';
import type { EventDraft } from '../../protocol/types.ts';
import { keyOf } from '../../screen/excerpt.ts';
import type { Line } from '../../screen/screen.ts';
import type { PromptLayout } from '../../screen/shell/entries.ts';
import type { Prompts } from '../../screen/shell/prompts.ts';
import { type Circumstances, ShellReader, type ShellSink } from '../../screen/shell/reader.ts';

/** Gathers events instead of logging them. */
export class EventCollector implements ShellSink {
  readonly drafts = new Map<string, EventDraft>();
  readonly bodies = new Map<string, Body>();

  put(draft: EventDraft): void {
    this.drafts.set(draft.id, draft);
  }

  putBody(id: string, body: Body): void {
    this.bodies.set(id, { ...body, output: body.output && joinUpdates(this.bodies.get(id)?.output, body.output) });
  }

  /** History has no times, so there is nothing to convert. */
  dateOf(time: number): number {
    return time;
  }

  date(): number {
    return 0;
  }

  gap(): boolean {
    return false;
  }

  abandon(): void {}
}

/** The events of a stretch of scrollback. Whether its last command has ended is not known, and not said. */
export function deriveEvents(lines: Line[], prompts: Prompts, layout: PromptLayout): EventCollector {
  const collection = new EventCollector();
  // The lines may end on the first half of the prompt that the cursor is at.
  const whole =
    prompts.hasLearned && prompts.mayBeHeader(lines.at(-1)?.text ?? '', layout.folder) ? lines.slice(0, -1) : lines;
  const progress = { lines: whole, rewoundTo: null, input: null, gap: null, mayRepaint: false };
  new ShellReader(prompts, collection, { isLive: false }).read(progress, historyCircumstances(layout, lines));
  for (const { meta } of collection.drafts.values()) delete meta?.running;
  return collection;
}

/** Of scrollback nothing is known but its lines. */
export function historyCircumstances(layout: PromptLayout, lines: readonly Line[]): Circumstances {
  const { era = 0, address = 0, text = '' } = lines.at(-1) ?? {};
  return {
    ...layout,
    ...{ now: null, cwd: '', end: { era, address: address + Math.max(1, keyOf(text).length) } },
    ...{ foreground: { kind: 'shell', group: null }, isAllOutput: false, isJobRunning: false },
    ...{ editing: null, clearedAt: null, ranNothing: false, wasStalled: false },
  };
}
