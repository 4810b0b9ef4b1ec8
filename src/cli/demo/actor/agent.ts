import { on } from 'node:events';
import { basename } from 'node:path';
import { emitKeypressEvents, type Key } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { CHOICES, type DemoScreen, frameOf } from './agent-screen.ts';
import { type Beat, OFF_SCRIPT, REFUSED, STORIES } from './stories.ts';
import { TranscriptWriter } from './transcript-writer.ts';

const BEAT_MS = 400;
/** The alternate screen, with long rows cut instead of wrapped. */
const FULL_SCREEN = { enter: '\x1b[?1049h\x1b[?7l', leave: '\x1b[?7h\x1b[?1049l' };
const MOVES: Record<string, number> = { up: -1, down: 1 };

/** Plays the story of the current folder, then answers whatever is typed until Ctrl-C. */
export async function playAgent(): Promise<void> {
  const agent = new ScriptedAgent();
  await delay(BEAT_MS);
  await agent.work(STORIES[basename(process.cwd())] ?? []);
  for (;;) await agent.work([{ type: 'prompt', text: await agent.readPrompt() }, OFF_SCRIPT]);
}

class ScriptedAgent {
  readonly #store = new TranscriptWriter();
  readonly #scene: DemoScreen = { beats: [], isWorking: false, draft: '', asking: null };

  constructor() {
    emitKeypressEvents(process.stdin.setRawMode(true));
    process.stdin.on('keypress', (_, { ctrl, name }: Key) => ctrl && name === 'c' && process.exit());
    process.on('exit', () => process.stdout.write(FULL_SCREEN.leave));
    process.stdout.on('resize', () => this.#show({})).write(FULL_SCREEN.enter);
    this.#show({});
  }

  async work(beats: Beat[]): Promise<void> {
    for (const beat of beats) {
      this.#store.begin(beat);
      if (beat.type === 'run' && beat.needsPermission && !(await this.#askPermission(beat.command))) {
        this.#store.refuse();
        return this.work([REFUSED]);
      }
      this.#show({ beats: [...this.#scene.beats, beat], isWorking: true });
      await delay(BEAT_MS);
      this.#store.finish(beat);
    }
    this.#show({ isWorking: false });
  }

  async readPrompt(): Promise<string> {
    for await (const { name, sequence = '' } of keys()) {
      const { draft } = this.#scene;
      if (name === 'return' && draft.trim() !== '') break;
      if (name === 'backspace') this.#show({ draft: draft.slice(0, -1) });
      else if (/^\P{Cc}+$/u.test(sequence)) this.#show({ draft: draft + sequence });
    }
    const { draft } = this.#scene;
    this.#scene.draft = '';
    return draft;
  }

  async #askPermission(command: string): Promise<boolean> {
    const refusal = CHOICES.length - 1;
    let selected = 0;
    this.#show({ asking: { command, selected } });
    for await (const { name = '' } of keys()) {
      const named = name === 'escape' ? refusal : CHOICES.findIndex((_, index) => name === String(index + 1));
      selected = named >= 0 ? named : Math.min(refusal, Math.max(0, selected + (MOVES[name] ?? 0)));
      if (named >= 0 || name === 'return') break;
      this.#show({ asking: { command, selected } });
    }
    this.#scene.asking = null;
    return selected !== refusal;
  }

  #show(changes: Partial<DemoScreen>): void {
    const { columns, rows } = process.stdout;
    process.stdout.write(frameOf(Object.assign(this.#scene, changes), columns, rows));
  }
}

async function* keys(): AsyncGenerator<Key> {
  for await (const [, key] of on(process.stdin, 'keypress')) yield key;
}
