import type { Binding, ConversationRef } from '../../agents/agent.ts';
import { markersOf } from '../../agents/markers.ts';
import type { SessionRecord } from '../../hooks/types.ts';
import { lineOf } from '../../log/digest.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Activity, PaneStatus, Question } from '../../protocol/types.ts';
import { type AgentScreen, readAgentScreen } from '../../screen/agent/read.ts';
import { Scroll } from '../../screen/agent/scroll.ts';
import type { Said } from '../../screen/agent/thread.ts';
import { oneLine } from '../../text/text.ts';
import type { Binder } from './binder.ts';
import type { Observation } from './context.ts';
import type { Occupant } from './detector.ts';
import type { Alarm } from './poll-timer.ts';
import { type Setting, TranscriptFeed } from './transcript-feed.ts';

const MAX_HEADLINE = 200;
const CLOCK_SLACK_MS = 1000;
const SECOND_LOOK_MS = 80;
const RETRY_MS = 2000;

interface StaySetting extends Setting {
  binder: Binder;
  alarm: Alarm;
  onError(error: unknown): void;
}

/** One run of an agent in a pane. */
export class Stay {
  readonly #scroll = new Scroll();
  #feed: TranscriptFeed | null = null;
  #isRunning = false;
  #gist = '';
  #lastError = '';

  constructor(
    public occupant: Occupant,
    readonly setting: StaySetting,
  ) {}

  get conversation(): ConversationRef | null {
    return this.#feed?.conversation ?? null;
  }

  async observe(observation: Observation, session: SessionRecord | undefined): Promise<PaneStatus> {
    const { screen: screenFeed, questions, sections } = this.setting;
    const { screen, now } = observation;
    const above = this.#scroll.advance(observation.lines, screen);
    const reading = readAgentScreen(screen, markersOf(this.occupant.name), above);
    const said = this.#followScreen(reading, observation);

    questions.followAnswers(reading, observation);
    this.#stirBinder(reading, observation, said);
    const before = this.#feed;
    await this.#followConversation(observation, session).catch((error) => this.#retryLater(error, now));
    if (!this.#feed && before) screenFeed.catchUp(before.until ?? 0, sections);
    else if (!this.#feed) screenFeed.write(said, sections, now);
    questions.followQuestions(reading, observation);
    if (reading.input || reading.isRunning) this.#isRunning = reading.isRunning;

    const question = questions.current;
    return {
      tool: this.occupant.name,
      activity: question ? 'waiting' : this.#activityOf(reading),
      headline: this.#headlineOf(question),
      question,
      conversation: this.conversation?.id ?? null,
    };
  }

  /** The agent has gone, perhaps before its last words were read. */
  async end(now: number): Promise<void> {
    await this.#feed?.sync(now).catch(this.setting.onError);
    this.setting.screen.end();
    this.close();
  }

  close(): void {
    this.#feed?.close();
  }

  #followScreen({ blocks, isRunning, dialog }: AgentScreen, { screen, now, historical }: Observation): Said[] {
    if (!blocks) return [];
    const { screen: screenFeed, alarm } = this.setting;
    const isBusy = isRunning || dialog !== null;
    const said = screenFeed.follow({ blocks, isBusy, isFullScreen: screen.alternate, historical }, now);
    if (screenFeed.isInDoubt) alarm.set(now + SECOND_LOOK_MS);
    else this.#scroll.markRead(blocks);
    return said;
  }

  #stirBinder({ blocks, input, isRunning }: AgentScreen, { screen, now }: Observation, said: Said[]): void {
    const { binder, lease } = this.setting;
    const gist = `${screen.title} ${blocks?.length} ${input?.isEmpty} ${lease.log.seq}`;
    const hasNewTurn = said.some(({ kind }) => kind === 'prompt') || (input !== null && isRunning !== this.#isRunning);
    const saysBusy = (binder.binding?.activity ?? 'idle') !== 'idle' && !this.setting.questions.current;
    if (hasNewTurn || gist !== this.#gist || said.length > 0 || saysBusy) binder.stir(now, { urgent: hasNewTurn });
    this.#gist = gist;
  }

  async #followConversation({ facts, screen, now }: Observation, session: SessionRecord | undefined): Promise<void> {
    const { process, name } = this.occupant;
    if (!process) return;
    const isOwn =
      session && !session.ended && (session.agent ?? name) === name && session.ts >= process.startedAt - CLOCK_SLACK_MS;
    const { binder, screen: screenFeed, alarm } = this.setting;
    const clues = { process, cwd: facts.cwd, title: screen.title, rows: screen.rows, prompts: screenFeed.prompts };
    await this.#switchTo(await binder.check({ ...clues, hook: isOwn ? session : undefined }, now), now);
    const isWatched = (await this.#feed?.sync(now)) ?? true;
    if (!isWatched && this.#isRunning) alarm.set(now + RETRY_MS);
  }

  async #switchTo(binding: Binding | null, now: number): Promise<void> {
    const old = this.#feed;
    if (old?.conversation.id === binding?.id && old?.conversation.path === binding?.path) return;
    if (old?.conversation.id !== binding?.id) await old?.sync(now).catch(this.setting.onError);
    old?.close();
    this.#feed =
      binding && new TranscriptFeed({ agent: binding.agent, id: binding.id, path: binding.path }, this.setting);
  }

  #retryLater(error: unknown, now: number): void {
    if (messageOf(error) !== this.#lastError) this.setting.onError(error);
    this.#lastError = messageOf(error);
    if (this.#isRunning) this.setting.alarm.set(now + RETRY_MS);
  }

  /** A status file knows of work that the screen does not show, and is all there is while the screen is not understood. */
  #activityOf({ input }: AgentScreen): Activity {
    const reported = this.setting.binder.binding?.activity;
    if (reported && !input) return reported;
    return this.#isRunning || reported === 'running' ? 'running' : 'idle';
  }

  #headlineOf(question: Question | null): string {
    if (question) return oneLine(question.text, MAX_HEADLINE);
    const { lease, sections } = this.setting;
    const newest = lease.log.events.findLast(({ kind }) => ['prompt', 'reply', 'tool', 'error'].includes(kind));
    return newest && newest.order > sections.place ? lineOf(newest) : '';
  }
}
