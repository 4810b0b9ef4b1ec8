import type { AnalyzeReport, CleanReport, UndoReport } from '../protocol/editor-reports.ts';
import type { Consent, Conversation, ProbeResponse, SendRequest, SendResponse } from '../protocol/responses.ts';

/** All that the popup does, as opposed to reads. A key pressed in it is consent enough. Failures are fit to show. */
export interface Actions {
  /** Where the daemon listens, if it is running. */
  findDaemon(): { url: string; token: string } | null;
  startDaemon(): Promise<unknown>;

  jump(pane: string): Promise<unknown>;
  /** Into a tmux buffer, and from there to the terminal's clipboard. */
  copy(text: string): Promise<unknown>;
  setConsent(pane: string, consent: Consent, isGiven: boolean): Promise<unknown>;

  send(pane: string, request: SendRequest): Promise<SendResponse>;
  /** Types the text without submitting it. */
  paste(pane: string, text: string): Promise<unknown>;
  probe(pane: string): Promise<ProbeResponse>;
  resume(conversation: Conversation, directory: string): Promise<unknown>;

  analyzeTranscript(pane: string): Promise<AnalyzeReport>;
  cleanTranscript(file: string, options: { isLive: boolean; isDryRun: boolean }): Promise<CleanReport>;
  undoClean(file: string, options: { isLive: boolean }): Promise<UndoReport>;
}
