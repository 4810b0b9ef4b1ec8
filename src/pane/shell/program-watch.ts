import type { Foreground } from './foreground.ts';

interface Reading extends Foreground {
  cwd: string;
}

/** Tells whether a shell has run a program since it was last seen at its prompt, however briefly. Only Linux says. */
export class ProgramWatch {
  #latest: Reading | null = null;
  #previous: Reading | null = null;
  #atPrompt: Reading | null = null;

  get ranProgram(): boolean {
    const [then, now] = [this.#atPrompt, this.#latest];
    return then?.childFaults !== undefined && (now?.kind !== 'shell' || now.childFaults !== then.childFaults);
  }

  /** Nor has it changed its directory. */
  get ranNothing(): boolean {
    const [then, now] = [this.#atPrompt, this.#latest];
    return then?.childFaults !== undefined && !this.ranProgram && now?.group === then.group && now.cwd === then.cwd;
  }

  note(foreground: Foreground, cwd: string): void {
    this.#previous = this.#latest;
    this.#latest = { ...foreground, cwd: structuredClone(cwd) };
  }

  /** Processes are read after a capture, by when a command may have come and gone. So it is the reading before that counts. */
  notePrompt(): void {
    this.#atPrompt = this.#previous?.kind === 'shell' ? this.#previous : null;
  }
}
