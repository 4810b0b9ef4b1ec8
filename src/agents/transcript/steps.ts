/** What every agent's records are translated into. The builder makes entries of them. */
export type Step = Words | CallStep | ResultStep | TurnEnd;

/** Translates one file's records, in order. It may start anywhere in the file, and may throw on an unknown shape. */
export type Decoder<Shape> = (record: Shape) => Step[];

/** Unix ms, or a date as text. */
export type Time = number | string | undefined;

export interface Words {
  type: 'prompt' | 'reply' | 'answer' | 'error' | 'notice';
  /** The agent's id for the record. A later step with the same key and time revises the entry. */
  key?: string;
  time: Time;
  text: string | undefined;
  running?: boolean;
  reason?: string;
}

export interface CallStep {
  type: 'call';
  /** Unique in the conversation. A later call with the same key revises the entry. */
  key?: string;
  /** What its result will cite. Some providers use the same one in every turn. */
  callId: string | undefined;
  time: Time;
  name: string;
  input: unknown;
}

export interface ResultStep {
  type: 'result';
  callId: string | undefined;
  time: Time;
  output?: string;
  failed?: boolean;
  exitCode?: number;
  /** The change as the agent made it, which is better than one worked out from the call. */
  diff?: string;
  /** One for each question of the call. */
  answers?: unknown[];
}

/** No call that is still open will get a result. */
interface TurnEnd {
  type: 'end';
}

export const TURN_END: TurnEnd = { type: 'end' };

const NOTICES = {
  interrupted: 'Interrupted',
  compacted: 'Conversation compacted',
  rewound: 'Conversation rewound',
};

export function notice(reason: keyof typeof NOTICES, key: string | undefined, time: Time): Words {
  return { type: 'notice', key, time, text: NOTICES[reason], reason };
}

/** The text of a message whose content is a string, a part or a list of parts. Thoughts are left out. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join('\n');
  const { text, thought } = (content ?? {}) as { text?: unknown; thought?: boolean };
  return typeof text === 'string' && !thought ? text : '';
}

export function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
