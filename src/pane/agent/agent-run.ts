import type { ConversationRef } from '../../agents/agent.ts';
import { markersOf } from '../../agents/markers.ts';
import { lineOf } from '../../log/digest.ts';
import type { Activity, PaneStatus, Question } from '../../protocol/types.ts';
import { type AgentScreen, readAgentScreen } from '../../screen/agent/read.ts';
import type { ShownMessage } from '../../screen/agent/screen-conversation.ts';
import { ScrolledLines } from '../../screen/agent/scrolled-lines.ts';
import type { Line } from '../../screen/screen.ts';
import { oneLine } from '../../text/text.ts';
import type { AgentObservation } from './context.ts';
import type { ConversationFindings, ConversationFollower } from './conversation-follower.ts';
import type { DetectedAgent } from './detector.ts';
import { HalfDrawnFrames } from './half-drawn.ts';
import type { CallFindings } from './pending-calls.ts';
import type { PollTimer } from './poll-timer.ts';
import { viewOf } from './screen-feed.ts';
import type { RunContext } from './transcript-feed.ts';

const MAX_HEADLINE = 200;
const SECOND_POLL_MS = 80;
const RETRY_MS = 2000;

interface AgentRunParts extends RunContext {
  conversations: ConversationFollower;
  timer: PollTimer;
}

/** One run of an agent in a pane. */
export class AgentRun {
  /** As the last screen that could tell showed it. */
  isRunning = false;
  readonly #scrolled = new ScrolledLines();
  readonly #frames: HalfDrawnFrames;
  #summary = '';

  constructor(
    public detected: DetectedAgent,
    readonly parts: AgentRunParts,
    /** It was there at first sight, and its conversation has not been read yet: it may be half drawn, or covered. */
    private hasUnreadPast: boolean,
  ) {
    this.#frames = new HalfDrawnFrames(parts.timer);
  }

  get conversation(): ConversationRef | null {
    return this.parts.conversations.feed?.conversation ?? null;
  }

  apply(
    observation: AgentObservation,
    lines: Line[],
    findings: ConversationFindings,
    calls?: CallFindings,
  ): PaneStatus {
    const { screen: screenFeed, questions, sections, conversations, timer } = this.parts;
    const { screen, now, date } = observation;
    const above = this.#scrolled.advance(lines, screen);
    const frame = readAgentScreen(screen, markersOf(this.detected.name), above);
    const reading = this.#frames.withhold(frame, observation, questions.current !== null);
    const shown = this.#followScreen(reading, observation);

    questions.followAnswers(reading, observation);
    const before = conversations.feed;
    if (!conversations.apply(findings, this.parts, date) && this.isRunning) timer.set(now + RETRY_MS);
    if (!conversations.feed && before) screenFeed.catchUp(before.until ?? 0, sections);
    else if (!conversations.feed) screenFeed.write(shown, sections, date);
    if (this.detected.process && !findings.error) this.#planBindingCheck(reading, observation, shown, findings);
    questions.followQuestions(reading, observation);
    questions.noteCalls(calls, now);
    if (reading.input || reading.isRunning) this.isRunning = reading.isRunning;

    const question = questions.current;
    return {
      tool: this.detected.name,
      activity: question ? 'waiting' : this.#activityOf(reading),
      headline: this.#headlineOf(question),
      question,
      conversation: this.conversation?.id ?? null,
    };
  }

  /** The agent has gone, perhaps before the last of what it wrote was read. */
  end(findings: ConversationFindings, date: number): void {
    this.parts.conversations.apply(findings, this.parts, date);
    this.parts.questions.reviseAnswers();
    this.parts.screen.end();
    this.close();
  }

  close(): void {
    this.parts.conversations.close();
  }

  #followScreen(reading: AgentScreen, observation: AgentObservation): ShownMessage[] {
    const view = viewOf(reading, { ...observation, historical: this.hasUnreadPast });
    if (!view) return [];
    this.hasUnreadPast &&= reading.dialog?.top === 0;
    const { screen: screenFeed, timer } = this.parts;
    const shown = screenFeed.follow(view, observation.date);
    if (screenFeed.isInDoubt) timer.set(observation.now + SECOND_POLL_MS);
    else this.#scrolled.markRead(view.blocks);
    return shown;
  }

  #planBindingCheck(
    { blocks, input, isRunning }: AgentScreen,
    { screen, now }: AgentObservation,
    shown: ShownMessage[],
    { check }: ConversationFindings,
  ): void {
    const { conversations, context, questions, timer } = this.parts;
    const { binder } = conversations;
    const summary = `${screen.title} ${blocks?.length} ${input?.isEmpty} ${isRunning} ${context.log.seq}`;
    const saysBusy = (binder.binding?.activity ?? 'idle') !== 'idle' && !questions.current;
    const urgent = !check && shown.some(({ kind }) => kind === 'prompt');
    if (summary !== this.#summary || shown.length > 0 || saysBusy) binder.noteActivity(now, { urgent });
    this.#summary = summary;
    if (binder.wantsCheckAt !== null) timer.set(binder.wantsCheckAt);
  }

  /** A status file knows of work that the screen does not show, and is all there is while the screen is not understood. */
  #activityOf({ input }: AgentScreen): Activity {
    const reported = this.parts.conversations.binder.binding?.activity;
    if (reported && !input) return reported;
    return this.isRunning || reported === 'running' ? 'running' : 'idle';
  }

  #headlineOf(question: Question | null): string {
    if (question) return oneLine(question.text, MAX_HEADLINE);
    const { context, sections } = this.parts;
    const newest = context.log.events.findLast(({ kind }) => ['prompt', 'reply', 'tool', 'error'].includes(kind));
    return newest && newest.order > sections.place ? lineOf(newest) : '';
  }
}
