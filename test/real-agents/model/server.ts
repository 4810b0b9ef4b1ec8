import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scenario, Step } from '../scenario.ts';
import { anthropicMessages } from './anthropic.ts';
import type { Message, ToolCall } from './dialect.ts';
import { googleGenerate } from './google.ts';
import { openaiChat, openaiResponses } from './openai.ts';

const DIALECTS = [anthropicMessages, openaiChat, openaiResponses, googleGenerate];
const EVENT_GAP_MS = 10;
/** If Claude Code opens a dialog between these and the end, it stores the call only once that is answered. */
const CLOSING_EVENTS = ['content_block_stop', 'message_delta'];
const UNSCRIPTED: Step = { text: 'Understood.' };
/** A question of Codex's returns at once. The model thinks on, and the answer interrupts it. */
const ASYNC_QUESTION = 'request_user_input_async';
const AWAIT_ANSWER: Step = { delayMs: 240_000, text: 'Nobody answered.' };

/** Plays a scenario on loopback. It works from each request alone, so resumed and parallel conversations need nothing. */
export class ScriptedModel {
  url = '';
  /** The conversation as an agent last sent it. */
  heard: Message[] = [];
  /** The same request, in the agent's own dialect. */
  lastBody;
  #server = createServer((request, response) => this.#answer(request, response));

  constructor(
    private readonly scenario: Scenario,
    private readonly toolCall: (step: Step) => ToolCall | undefined,
  ) {}

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answer(request, response) {
    const dialect = DIALECTS.find(({ path }) => path.test(request.url));
    if (!dialect) return response.writeHead(404).end();

    const body = await json(request);
    const { messages, hasTools, wantsJson, streams } = dialect.read(body, request.url);
    const isAside = wantsJson || !hasTools;
    if (!isAside) [this.heard, this.lastBody] = [messages, body];
    const isAsking = body.input?.at(-2)?.name === ASYNC_QUESTION;
    const step = isAside ? this.#title(wantsJson) : isAsking ? AWAIT_ANSWER : nextStep(this.scenario, messages);

    response.setHeader('content-type', streams ? 'text/event-stream' : 'application/json');
    if (!streams) return response.end(JSON.stringify(dialect.whole(step.text)));

    response.flushHeaders();
    await sleep(step.delayMs ?? 0, undefined, { ref: false });
    for (const event of dialect.stream({ text: step.text ?? '', call: this.toolCall(step) })) {
      response.write(serverSentEvent(event));
      if (!CLOSING_EVENTS.includes(event.type)) await sleep(EVENT_GAP_MS);
    }
    response.end();
  }

  #title(asJson: boolean): Step {
    const { title = 'Scripted conversation' } = this.scenario;
    return { text: asJson ? JSON.stringify({ title }) : title };
  }
}

/** The newest scripted prompt gives the turn, and the tool results since then the step. */
function nextStep({ turns }: Scenario, messages: Message[]): Step {
  let results = 0;
  for (const { role, text } of messages.toReversed()) {
    if (role === 'tool') results++;
    if (role !== 'user') continue;
    // An agent may join a prompt that was never answered to the next one.
    const turn = turns
      .filter(({ prompt }) => text.includes(prompt))
      .sort((a, b) => text.lastIndexOf(b.prompt) - text.lastIndexOf(a.prompt))[0];
    if (turn) return turn.steps[results] ?? UNSCRIPTED;
  }
  return UNSCRIPTED;
}

function serverSentEvent(event): string {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}
