/** A model that renderers read directly, and draw again when it says that it changed. */
export class Observable {
  #listeners = new Set<() => void>();

  /** Gives the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
