type RefusalStatus = 400 | 401 | 403 | 404 | 409 | 413 | 429 | 503 | 507;

export interface RefusalDetails {
  /** With `already_typed`: the text that stands unsent in the pane. */
  typed?: string;
}

/** A request that cannot be met, with a message fit to show. The server sends it as `{error: {code, message}}`. */
export class Refusal extends Error {
  constructor(
    readonly status: RefusalStatus,
    readonly code: string,
    message: string,
    /** Further fields of the error. */
    readonly details: RefusalDetails = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
