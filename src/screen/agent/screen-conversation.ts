import { clip, detached } from '../../text/text.ts';
import { align, type Keyed } from './align.ts';
import type { Block } from './blocks.ts';
import type { MessageKind } from './markers.ts';
import { isMessage } from './read.ts';
import { keyOf, lettersOf, startAlike, stitch } from './wording.ts';

const MAX_KNOWN = 400;
/** Less than this at the top of the screen is not a reply that has filled it. */
const MIN_CUT_TEXT = 200;
const MAX_TEXT = 8000;

/** A message that the screen has shown. There is one object for it, which is revised. */
export interface ShownMessage extends Keyed {
  kind: MessageKind | 'banner';
  text: string;
  /** It was said before it was first seen: at first sight, or as a resumed conversation was drawn again. */
  historical: boolean;
  /** It is the newest message of a turn in progress, and may not be whole. */
  isGrowing: boolean;
}

export interface ConversationView {
  blocks: Block[];
  /** The agent is at work, or waits on a dialog. */
  isBusy: boolean;
  /** The program can scroll back by itself. */
  isFullScreen: boolean;
  historical: boolean;
}

type Seen = Keyed & Pick<ShownMessage, 'kind' | 'text'> & { row: number };

/** For each message in view, the known one that it is. */
type Matches = (ShownMessage | undefined)[];

/** A conversation pieced together from views of it that scroll, fold and repaint. */
export class ScreenConversation {
  /** The last view was left unread until another confirms it. */
  isInDoubt = false;
  #known: ShownMessage[] = [];
  #wasBusy = false;
  /** A turn has ended, and nothing was said since. */
  #isResting = true;
  /** The lowest message in view when the turn ended. */
  #restedOn: ShownMessage | undefined;
  /** The conversation was empty while it rested, as after /clear. */
  #wasBlank = false;
  /** There are messages above the known ones, which scrolling back would show. */
  #hasUnseenPast = false;
  #current: ShownMessage[] = [];

  /** The messages since the screen was last cleared. */
  get current(): readonly ShownMessage[] {
    return this.#current;
  }

  get all(): readonly ShownMessage[] {
    return this.#known;
  }

  /** Takes messages from another source, such as a checkpoint, as the oldest known. */
  recall(messages: Pick<ShownMessage, 'kind' | 'text'>[]): ShownMessage[] {
    const recalled = messages.map(({ kind, text }) => ({
      kind,
      text,
      key: keyOf(text),
      historical: true,
      isGrowing: false,
    }));
    this.#known.unshift(...recalled);
    this.#current.unshift(...recalled);
    this.#hasUnseenPast ||= recalled.length > 0;
    this.#isResting &&= this.#known.at(-1)?.kind !== 'prompt';
    return recalled;
  }

  /** Gives the messages that are new or have changed, oldest first. */
  follow(view: ConversationView): ShownMessage[] {
    const pieces = splitAtBanners(view.blocks.flatMap(seenOf));
    const onScreen = pieces.pop() ?? [];
    const past = { ...view, isBusy: false };
    const changed = pieces.flatMap((piece) => this.#take(piece, this.#match(piece, past), past).changed);
    const matches = this.#match(onScreen, view);
    this.isInDoubt = !this.isInDoubt && !view.historical && this.#addsRepeat(onScreen, matches);
    if (this.isInDoubt) return withoutBanners(changed);

    const { changed: latest, lowest } = this.#take(onScreen, matches, view);
    changed.push(...latest);
    if (!onScreen.some(({ row }) => row > 0)) changed.push(...this.#takeCut(view));

    if (!view.isBusy) {
      changed.push(...this.#stopGrowing());
      if (this.#wasBusy || latest.some(({ kind }) => kind !== 'prompt')) this.#rest(lowest);
      if (onScreen.at(-1)?.kind !== 'prompt') this.#wasBlank = onScreen.at(-1)?.kind === 'banner';
    }
    this.#wasBusy = view.isBusy;
    this.#known = this.#known.slice(-MAX_KNOWN);
    this.#current = withoutBanners(this.#current).slice(-MAX_KNOWN);
    return withoutBanners([...new Set(changed)]);
  }

  /** What `current` would be after following a view. It changes nothing. */
  preview(view: ConversationView | null): Record<'kept' | 'added', Pick<ShownMessage, 'kind' | 'text'>[]> {
    if (!view) return { kept: this.#current, added: [] };
    const onScreen = splitAtBanners(view.blocks.flatMap(seenOf)).pop() ?? [];
    const matches = this.#match(onScreen, view);
    const anchorAt = matches.findLastIndex(Boolean);
    const fresh = onScreen.slice(anchorAt + 1);
    return {
      kept: onScreen[0]?.kind === 'banner' ? matches.filter((shown) => shown !== undefined) : this.#current,
      added: this.#isNews(fresh, matches[anchorAt], view) ? fresh : [],
    };
  }

  /** The agent has gone, and what it was saying ends there. */
  end(): ShownMessage[] {
    this.#wasBusy = false;
    this.#rest(undefined);
    return this.#stopGrowing();
  }

  /** A frame caught half way through a scroll shows some rows twice, so a repeat must be seen again to count. */
  #addsRepeat(seen: Seen[], matches: Matches): boolean {
    const fresh = seen.slice(matches.findLastIndex(Boolean) + 1);
    const recent = this.#known.slice(-seen.length - 1);
    return fresh.some(({ kind, key }, index) =>
      [...recent, ...fresh.slice(0, index)].some((other) => other.kind === kind && startAlike(other.key, key)),
    );
  }

  #take(
    seen: Seen[],
    matches: Matches,
    view: ConversationView,
  ): { changed: ShownMessage[]; lowest: ShownMessage | undefined } {
    const anchorAt = matches.findLastIndex(Boolean);
    const anchor = matches[anchorAt];
    const fresh = seen.slice(anchorAt + 1);
    const changed = matches.flatMap((said, index) => (said && this.#growTo(said, seen[index]) ? [said] : []));
    const isNews = fresh.length > 0 && this.#isNews(fresh, anchor, view);
    if (isNews) changed.push(...this.#stopGrowing());
    const added = isNews ? this.#add(fresh, anchor, view) : [];
    if (seen[0]?.kind === 'banner') this.#current = matches.filter((said) => said !== undefined);
    this.#current.push(...added);
    return { changed: [...changed, ...added], lowest: added.at(-1) ?? anchor };
  }

  #match(seen: Seen[], { isBusy, historical }: ConversationView): Matches {
    const circumstances = { scrolledCount: seen.filter(({ row }) => row < 0).length, isMidTurn: !this.#isResting };
    const alignTo = (count: number) =>
      align(this.#known, seen.slice(0, count), circumstances).map((index) => this.#known[index]);
    const matches = alignTo(seen.length);
    if (!isBusy || !this.#isResting || historical) return matches;

    // A turn begins. Its prompt is new even if the view, word for word, is one that was seen before.
    if (this.#wasBlank && seen[0]?.kind === 'banner') return alignTo(1);
    const isRepeat = seen.at(-1)?.kind === 'prompt' && matches.at(-1) && matches.at(-1) !== this.#restedOn;
    return isRepeat ? alignTo(seen.length - 1) : matches;
  }

  /** Unknown messages on an idle screen may be old ones that the user scrolled back to. */
  #isNews(fresh: Seen[], anchor: ShownMessage | undefined, { isBusy, isFullScreen }: ConversationView): boolean {
    if (isBusy || this.#wasBusy || anchor === this.#known.at(-1)) return true;
    if (!anchor && isFullScreen && this.#hasUnseenPast) return false;
    return fresh.some(({ kind, key }) => kind === 'prompt' && !this.#known.some((said) => said.key === key));
  }

  #add(fresh: Seen[], anchor: ShownMessage | undefined, view: ConversationView): ShownMessage[] {
    const liveFrom = liveStart(fresh, anchor, { ...view, isBusy: view.isBusy || this.#wasBusy });
    const added = fresh.map(({ kind, key, text }, index) => ({
      kind,
      key: detached(key),
      text: keep(text),
      historical: index < liveFrom,
      isGrowing: view.isBusy && index === fresh.length - 1,
    }));
    this.#hasUnseenPast ||= liveFrom > 0 && !anchor && fresh[0]?.kind !== 'banner';
    this.#known.push(...added);
    if (added.at(-1)?.kind !== 'banner') {
      this.#isResting = false;
      this.#wasBlank = false;
    }
    return added;
  }

  /** Only the newest message grows. Once it has scrolled off, more text is damage from a repaint, unless it is streaming. */
  #growTo(said: ShownMessage, seen: Seen | undefined): boolean {
    if (!seen || said !== this.#known.at(-1)) return false;
    const isReply = said.kind === 'reply';
    const mayGrow = seen.row < 0 ? isReply && said.isGrowing : isReply || said.isGrowing;
    return mayGrow && this.#grow(said, seen.text);
  }

  #grow(said: ShownMessage, text: string): boolean {
    const gain = lettersOf(clip(text, MAX_TEXT)).length - lettersOf(said.text).length;
    const isRefined = gain === 0 && said.isGrowing && text !== '' && clip(text, MAX_TEXT) !== said.text;
    if (gain <= 0 && !isRefined) return false;
    said.text = keep(text);
    said.key = detached(keyOf(text));
    return true;
  }

  /** A long reply fills the screen, and its start is out of sight. It may never have been in sight. */
  #takeCut({ blocks, isBusy }: ConversationView): ShownMessage[] {
    const cut = blocks.findLast(({ kind }) => kind === 'cut')?.text ?? '';
    const newest = this.#known.at(-1);
    const hasEnded = this.#wasBusy && !isBusy;
    if (cut.length < MIN_CUT_TEXT || !newest || blocks.some(({ kind }) => kind === 'refusal')) return [];
    if (newest.isGrowing && newest.kind === 'reply') {
      const whole = stitch(newest.text, cut) ?? (hasEnded ? `${newest.text}\n…\n${cut}` : '');
      return this.#grow(newest, whole) ? [newest] : [];
    }
    if (!hasEnded || newest.kind !== 'prompt') return [];
    const text = keep(`…${cut}`);
    newest.isGrowing = false;
    this.#known.push({ kind: 'reply', key: keyOf(text), text, historical: false, isGrowing: false });
    return this.#known.slice(-2);
  }

  #stopGrowing(): ShownMessage[] {
    const newest = this.#known.at(-1);
    if (!newest?.isGrowing) return [];
    newest.isGrowing = false;
    return [newest];
  }

  #rest(lowest: ShownMessage | undefined): void {
    this.#isResting = true;
    this.#restedOn = lowest;
  }
}

function seenOf(block: Block): Seen[] {
  if (block.kind === 'banner') return [{ kind: 'banner', key: 'banner', text: '', row: block.row }];
  return isMessage(block) ? [{ ...block, key: keyOf(block.text) }] : [];
}

/** An agent that draws its conversation again starts with its banner. */
function splitAtBanners(seen: Seen[]): Seen[][] {
  const pieces: Seen[][] = [];
  for (const message of seen) {
    if (message.kind === 'banner' || pieces.length === 0) pieces.push([]);
    pieces.at(-1)?.push(message);
  }
  return pieces;
}

/** Whole turns that appear at once, and follow nothing known, were drawn again and not said now. */
function liveStart(fresh: Seen[], anchor: ShownMessage | undefined, { isBusy, historical }: ConversationView): number {
  if (historical) return fresh.length;
  if (anchor && anchor.kind !== 'banner') return 0;
  const lastPrompt = fresh.findLastIndex(({ kind }) => kind === 'prompt');
  // A first prompt can be drawn before the sign that its turn is under way.
  if (isBusy || (lastPrompt === 0 && fresh.length === 1)) return Math.max(0, lastPrompt);
  const isOneTurn = anchor && fresh.findIndex(({ kind }) => kind === 'prompt') === lastPrompt;
  return isOneTurn ? 0 : fresh.length;
}

function withoutBanners(messages: ShownMessage[]): ShownMessage[] {
  return messages.filter(({ kind }) => kind !== 'banner');
}

function keep(text: string): string {
  return detached(clip(text, MAX_TEXT));
}
