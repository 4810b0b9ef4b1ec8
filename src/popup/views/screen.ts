import { formatAge, formatTime } from '../../client/format.ts';
import { ScreenHistory } from '../../client/screen-history.ts';
import { styledLines, wrapRow } from '../format/screen.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { when } from '../key-bindings.ts';
import { copyBinding } from '../pane-commands.ts';
import { clickable, lineWidth, type ScreenSize, type StyledLine, spaces, span, splitAt } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import type { Host, Tab } from '../view.ts';
import { faint, placeholder, rule } from '../widgets/chrome.ts';
import { Pager } from '../widgets/pager.ts';
import { clamp } from '../widgets/scrollable.ts';

const LABEL_WIDTH = 30;

/** The screen in colour: live, or as it was, and the raw scrollback above it. */
export class ScreenTab implements Tab {
  readonly scrollable = new Pager(() => void this.#history.loadScrollback());
  #history: ScreenHistory;
  #isWrapped = true;
  #pan = 0;
  #width = 0;
  #laidOut: { inputs: unknown[]; lines: StyledLine[] } | undefined;

  constructor(
    private readonly host: Host,
    paneId: string,
  ) {
    this.#history = new ScreenHistory(host.client, paneId);
    this.#history.subscribe(host.redraw);
  }

  status(): StyledLine {
    return this.scrollable.position;
  }

  render({ width, height }: ScreenSize): StyledLine[] {
    const { screen, error } = this.#history;
    if (!screen) return placeholder(error, width, STYLE.bad);
    this.#width = width;
    const rows = this.scrollable.render(this.#lines(), { width, height: height - 1 });
    const panned = rows.map((line) => splitAt(line, this.#pan)[1]);
    return [error ? [span(` ${error}`, STYLE.bad)] : this.#slider(width), ...panned];
  }

  bindings(): KeyBinding[] {
    const history = this.#history;
    const { screen, scrollback } = history;
    const move = (by: number) => () => history.moveTo(history.position + by);
    return [
      { keys: ['h', 'Left'], help: 'An earlier screen', hint: 'earlier', run: move(-1) },
      { keys: ['l', 'Right'], help: 'A later screen', hint: 'later', run: move(1) },
      { keys: ['0'], help: 'The oldest screen kept', run: move(-Infinity) },
      { keys: ['G', 'End', '$'], help: 'The live screen', run: () => this.#goLive() },
      {
        keys: ['w'],
        help: 'Wrap long rows, or pan them',
        hint: this.#isWrapped ? 'unwrap' : 'wrap',
        run: () => this.#toggleWrap(),
      },
      ...when(
        !this.#isWrapped,
        { keys: ['L', '>'], help: 'Pan right', hint: 'pan', run: () => this.#panBy(1) },
        { keys: ['H', '<'], help: 'Pan left', run: () => this.#panBy(-1) },
      ),
      copyBinding(this.host, 'Copy the screen, and the scrollback that is loaded', () =>
        [...scrollback, ...(screen?.lines ?? [])].join('\n').trimEnd(),
      ),
    ];
  }

  dispose(): void {
    this.#history.dispose();
  }

  #goLive(): void {
    this.#history.moveTo(Infinity);
    this.scrollable.toEnd();
  }

  #toggleWrap(): void {
    this.#isWrapped = !this.#isWrapped;
    this.#pan = 0;
  }

  #panBy(direction: 1 | -1): void {
    const widest = this.#lines().reduce((most, line) => Math.max(most, lineWidth(line)), 0);
    this.#pan = clamp(this.#pan + direction * Math.ceil(this.#width / 2), 0, widest - this.#width);
  }

  /** Lines come and go at the top, so the reader's distance from the end is what is kept. */
  #lines(): StyledLine[] {
    const { screen, scrollback, scrollbackEnd } = this.#history;
    const inputs = [screen, scrollback, scrollbackEnd, this.#width, this.#isWrapped];
    if (this.#laidOut?.inputs.every((input, index) => input === inputs[index])) return this.#laidOut.lines;

    const usedRows = (screen?.lines ?? []).findLastIndex((row) => row.trim()) + 1;
    const fitted = (lines: StyledLine[]) =>
      this.#isWrapped ? lines.flatMap((line) => wrapRow(line, this.#width)) : lines;
    const lines = [
      ...(scrollbackEnd ? paragraph(scrollbackEnd.message, this.#width, STYLE.faint) : []),
      ...fitted(scrollback.map((row) => [span(row)])),
      ...(scrollback.length > 0 ? [rule(this.#width, faint('Screen'))] : []),
      ...fitted(styledLines(screen?.styled ?? []).slice(0, usedRows)),
    ];
    const isAtEnd = this.scrollable.top === this.scrollable.lastTop;
    const added = lines.length - (this.#laidOut?.lines.length ?? 0);
    this.scrollable.top = isAtEnd ? Infinity : this.scrollable.top + added;
    this.#laidOut = { inputs, lines };
    return lines;
  }

  #slider(width: number): StyledLine {
    const history = this.#history;
    const count = history.snapshots.length;
    const length = Math.max(2, width - LABEL_WIDTH - 3);
    const thumb = count === 0 ? length - 1 : Math.round((history.position / count) * (length - 1));
    const track = Array.from({ length }, (_, cell) =>
      clickable([cell === thumb ? span('◆', STYLE.accent) : span('┄', STYLE.faint)], () =>
        history.moveTo(Math.round((cell / (length - 1)) * count)),
      ),
    );
    return [spaces(1), ...track.flat(), spaces(2), ...this.#label()];
  }

  #label(): StyledLine {
    const { snapshots, position, isLive } = this.#history;
    const ts = snapshots[position]?.ts;
    if (isLive) return [span('Now', STYLE.good), ...faint(` · ${snapshots.length} earlier`)];
    if (ts === undefined) return [span('Scrollback', STYLE.attention), ...faint(' · G goes live')];
    const time = formatTime(ts, { withSeconds: true });
    return [span(time, STYLE.attention), ...faint(` · ${formatAge(ts)} ago · ${position + 1}/${snapshots.length}`)];
  }
}
