import { ApiError } from '../../src/client/http.ts';

/** The last request that got no answer from the daemon. It may have been carried out all the same. */
let unanswered: { content: string; id: string } | undefined;

/** Gives an action an id, and the same id again when it is a retry, so that the daemon carries it out once. */
export async function once<Result>(action: unknown, request: (id: string) => Promise<Result>): Promise<Result> {
  const content = JSON.stringify(action);
  // `crypto.randomUUID` is missing over plain HTTP.
  const id = unanswered?.content === content ? unanswered.id : crypto.getRandomValues(new Uint32Array(3)).join('-');
  unanswered = undefined;
  try {
    return await request(id);
  } catch (error) {
    if (error instanceof ApiError && !error.isFromDaemon) unanswered = { content, id };
    throw error;
  }
}
