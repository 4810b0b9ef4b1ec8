import type { Foreground } from './foreground.ts';

interface Reading extends Foreground {
  cwd: string;
}

/** Tells whether a shell has run a program since it was last seen at its prompt, however briefly. Only Linux says. */
export class ProgramWatch {
  #latest: Reading | null = null;
  #previous: Reading | null = null;
  /** The readings on either side of the last capture that showed a prompt. A command may have run between them. */
  #beforePrompt: Reading | null = null;
  #afterPrompt: Reading | null = null;

  get ranProgram(): boolean {
    const [then, now] = [this.#beforePrompt ?? this.#afterPrompt, this.#latest];
    return then?.childFaults !== undefined && (now?.kind !== 'shell' || now.childFaults !== then.childFaults);
  }

  /** Nor has it changed its directory. */
  get ranNothing(): boolean {
    const [then, now] = [this.#beforePrompt, this.#latest];
    return then?.childFaults !== undefined && !this.ranProgram && now?.group === then.group && now.cwd === then.cwd;
  }

  note(foreground: Foreground, cwd: string): void {
    this.#previous = this.#latest;
    this.#latest = { ...foreground, cwd: structuredClone(cwd) };
  }

  notePrompt(): void {
    this.#beforePrompt = this.#previous?.kind === 'shell' ? this.#previous : null;
    this.#afterPrompt = this.#latest;
  }
}
