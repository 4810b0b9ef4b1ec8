import { formatBytes } from '../../client/format.ts';
import type { AnalyzeReport } from '../../protocol/editor-reports.ts';
import { plural } from '../../text/text.ts';
import { analysisLines, describeClean, describeSaving } from '../format/transcript.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import type { ScreenSize, StyledLine } from '../terminal/line.ts';
import type { Host, Tab } from '../view.ts';
import { inset } from '../widgets/chrome.ts';
import { Loadable } from '../widgets/loadable.ts';
import { confirm } from '../widgets/menu.ts';
import { Pager } from '../widgets/pager.ts';

/** What fills a Claude Code conversation, with cleaning and undo. */
export class TranscriptTab implements Tab {
  readonly scrollable = new Pager();
  #analysis: Loadable<AnalyzeReport>;

  constructor(
    private readonly host: Host,
    paneId: string,
    private readonly onEdited: () => void,
  ) {
    this.#analysis = new Loadable(() => host.actions.analyzeTranscript(paneId), host.redraw);
  }

  status(): StyledLine {
    return this.scrollable.position;
  }

  render(size: ScreenSize): StyledLine[] {
    const report = this.#analysis.value;
    if (!report) return this.#analysis.placeholder(size.width);
    return this.scrollable.render(inset(analysisLines(report, size.width - 2)), size);
  }

  bindings(): KeyBinding[] {
    const report = this.#analysis.value;
    if (!report) return [];
    return [
      { keys: ['Enter', 'x'], help: 'Preview a clean, then run it', hint: 'clean…', run: () => this.#preview(report) },
      ...when(report.backup, {
        keys: ['u'],
        help: 'Undo the last clean',
        hint: 'undo…',
        run: () => this.#offerUndo(report),
      }),
    ];
  }

  #preview({ file, agent_pid }: AnalyzeReport): void {
    const { host } = this;
    const isLive = agent_pid !== null;
    const clean = () =>
      this.#edit('Cleaning', async () => {
        const { written, saving } = await host.actions.cleanTranscript(file, { isLive, isDryRun: false });
        return written ? `Saved ${describeSaving(saving)}. Press u to undo.` : 'There was nothing to clean.';
      });
    host.perform('Working out what would go', async () => {
      const preview = await host.actions.cleanTranscript(file, { isLive, isDryRun: true });
      if (preview.operations.every(({ count }) => count === 0)) {
        return isLive ? 'There is nothing to clean while the agent runs.' : 'There is nothing to clean.';
      }
      confirm(
        host,
        { title: 'Clean this transcript?', text: describeClean(preview) },
        'Clean, keeping a backup',
        clean,
      );
    });
  }

  #offerUndo({ file, agent_pid }: AnalyzeReport): void {
    const question = {
      title: 'Undo the last clean?',
      text: 'Whatever was added to the conversation since then is kept.',
    };
    confirm(this.host, question, 'Restore the backup', () =>
      this.#edit('Restoring', async () => {
        const { bytes_after, kept_lines } = await this.host.actions.undoClean(file, { isLive: agent_pid !== null });
        return `Restored to ${formatBytes(bytes_after)}, keeping ${plural(kept_lines, 'newer line')}.`;
      }),
    );
  }

  #edit(progress: string, task: () => Promise<string>): void {
    this.host.perform(progress, async () => {
      const result = await task();
      this.onEdited();
      await this.#analysis.reload();
      return result;
    });
  }
}
