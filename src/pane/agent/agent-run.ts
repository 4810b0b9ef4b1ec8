import type { Binding, ConversationRef } from '../../agents/agent.ts';
import { markersOf } from '../../agents/markers.ts';
import type { SessionRecord } from '../../hooks/types.ts';
import { lineOf } from '../../log/digest.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Activity, PaneStatus, Question } from '../../protocol/types.ts';
import { type AgentScreen, readAgentScreen } from '../../screen/agent/read.ts';
import type { ShownMessage } from '../../screen/agent/screen-conversation.ts';
import { ScrolledLines } from '../../screen/agent/scrolled-lines.ts';
import { oneLine } from '../../text/text.ts';
import type { Binder } from './binder.ts';
import type { AgentObservation } from './context.ts';
import type { DetectedAgent } from './detector.ts';
import type { PollTimer } from './poll-timer.ts';
import { type RunContext, TranscriptFeed } from './transcript-feed.ts';

const MAX_HEADLINE = 200;
const CLOCK_SLACK_MS = 1000;
const SECOND_LOOK_MS = 80;
const RETRY_MS = 2000;

interface AgentRunParts extends RunContext {
  binder: Binder;
  timer: PollTimer;
  onError(error: unknown): void;
}

/** One run of an agent in a pane. */
export class AgentRun {
  readonly #scroll = new ScrolledLines();
  #feed: TranscriptFeed | null = null;
  #isRunning = false;
  #summary = '';
  #lastError = '';

  constructor(
    public detected: DetectedAgent,
    readonly parts: AgentRunParts,
  ) {}

  get conversation(): ConversationRef | null {
    return this.#feed?.conversation ?? null;
  }

  async observe(observation: AgentObservation, session: SessionRecord | undefined): Promise<PaneStatus> {
    const { screen: screenFeed, questions, sections } = this.parts;
    const { screen, now } = observation;
    const above = this.#scroll.advance(observation.lines, screen);
    const reading = readAgentScreen(screen, markersOf(this.detected.name), above);
    const said = this.#followScreen(reading, observation);

    questions.followAnswers(reading, observation);
    this.#alertBinder(reading, observation, said);
    const before = this.#feed;
    await this.#followConversation(observation, session).catch((error) => this.#retryLater(error, now));
    if (!this.#feed && before) screenFeed.catchUp(before.until ?? 0, sections);
    else if (!this.#feed) screenFeed.write(said, sections, now);
    questions.followQuestions(reading, observation);
    if (reading.input || reading.isRunning) this.#isRunning = reading.isRunning;

    const question = questions.current;
    return {
      tool: this.detected.name,
      activity: question ? 'waiting' : this.#activityOf(reading),
      headline: this.#headlineOf(question),
      question,
      conversation: this.conversation?.id ?? null,
    };
  }

  /** The agent has gone, perhaps before its last words were read. */
  async end(now: number): Promise<void> {
    await this.#feed?.sync(now).catch(this.parts.onError);
    this.parts.screen.end();
    this.close();
  }

  close(): void {
    this.#feed?.close();
  }

  #followScreen(
    { blocks, isRunning, dialog }: AgentScreen,
    { screen, now, historical }: AgentObservation,
  ): ShownMessage[] {
    if (!blocks) return [];
    const { screen: screenFeed, timer } = this.parts;
    const isBusy = isRunning || dialog !== null;
    const said = screenFeed.follow({ blocks, isBusy, isFullScreen: screen.alternate, historical }, now);
    if (screenFeed.isInDoubt) timer.set(now + SECOND_LOOK_MS);
    else this.#scroll.markRead(blocks);
    return said;
  }

  #alertBinder(
    { blocks, input, isRunning }: AgentScreen,
    { screen, now }: AgentObservation,
    said: ShownMessage[],
  ): void {
    const { binder, context } = this.parts;
    const summary = `${screen.title} ${blocks?.length} ${input?.isEmpty} ${context.log.seq}`;
    const hasNewTurn = said.some(({ kind }) => kind === 'prompt') || (input !== null && isRunning !== this.#isRunning);
    const saysBusy = (binder.binding?.activity ?? 'idle') !== 'idle' && !this.parts.questions.current;
    if (hasNewTurn || summary !== this.#summary || said.length > 0 || saysBusy)
      binder.noteActivity(now, { urgent: hasNewTurn });
    this.#summary = summary;
  }

  async #followConversation(
    { facts, screen, now }: AgentObservation,
    session: SessionRecord | undefined,
  ): Promise<void> {
    const { process, name } = this.detected;
    if (!process) return;
    const isOwn =
      session && !session.ended && (session.agent ?? name) === name && session.ts >= process.startedAt - CLOCK_SLACK_MS;
    const { binder, screen: screenFeed, timer } = this.parts;
    const clues = { process, cwd: facts.cwd, title: screen.title, rows: screen.rows, prompts: screenFeed.prompts };
    await this.#switchTo(await binder.check({ ...clues, hook: isOwn ? session : undefined }, now), now);
    const isWatched = (await this.#feed?.sync(now)) ?? true;
    if (!isWatched && this.#isRunning) timer.set(now + RETRY_MS);
  }

  async #switchTo(binding: Binding | null, now: number): Promise<void> {
    const old = this.#feed;
    if (old?.conversation.id === binding?.id && old?.conversation.path === binding?.path) return;
    if (old?.conversation.id !== binding?.id) await old?.sync(now).catch(this.parts.onError);
    old?.close();
    this.#feed =
      binding && new TranscriptFeed({ agent: binding.agent, id: binding.id, path: binding.path }, this.parts);
  }

  #retryLater(error: unknown, now: number): void {
    if (messageOf(error) !== this.#lastError) this.parts.onError(error);
    this.#lastError = messageOf(error);
    if (this.#isRunning) this.parts.timer.set(now + RETRY_MS);
  }

  /** A status file knows of work that the screen does not show, and is all there is while the screen is not understood. */
  #activityOf({ input }: AgentScreen): Activity {
    const reported = this.parts.binder.binding?.activity;
    if (reported && !input) return reported;
    return this.#isRunning || reported === 'running' ? 'running' : 'idle';
  }

  #headlineOf(question: Question | null): string {
    if (question) return oneLine(question.text, MAX_HEADLINE);
    const { context, sections } = this.parts;
    const newest = context.log.events.findLast(({ kind }) => ['prompt', 'reply', 'tool', 'error'].includes(kind));
    return newest && newest.order > sections.place ? lineOf(newest) : '';
  }
}
