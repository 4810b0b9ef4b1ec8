import type { ConversationRef, Entry, Transcript } from '../../agents/agent.ts';

/** A transcript, and whether the log holds it up to where `advance` goes on. */
export interface TranscriptCursor {
  readonly conversation: ConversationRef;
  readonly transcript: Transcript;
  readonly isStarted: boolean;
}

/** `added` follows on from the last reading. `tail` is the transcript's end, whatever was read before. */
export type TranscriptNews = { added: Entry[] } | { tail: Entry[] } | { error: unknown };

export async function readNews({ transcript, isStarted }: TranscriptCursor, limit: number): Promise<TranscriptNews> {
  try {
    const added = isStarted ? await transcript.advance() : 'rewritten';
    return added === 'rewritten' ? { tail: await transcript.tail(limit) } : { added };
  } catch (error) {
    return { error };
  }
}
