import type { PushMessage } from '../protocol/responses.ts';

/** A message on its way to the user. */
export interface Dispatch {
  message: PushMessage;
  /** Asked before every try. False once newer news, an answer or `forget` has overtaken the message. */
  isCurrent(): boolean;
}

/** One way to reach the user. */
export interface Channel {
  isInUse(): Promise<boolean> | boolean;
  send(dispatch: Dispatch): Promise<void>;
}
