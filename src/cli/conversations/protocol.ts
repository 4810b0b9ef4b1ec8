/** What `--exec` asks of the script that it runs elsewhere. The request is set as a global ahead of the script. */
export interface RemoteRequest {
  directories: string[];
}

export const REQUEST_GLOBAL = 'panelogRequest';

/** Begins the line with the answer. A login script or a container's wrapper may print others. */
export const ANSWER_MARK = 'panelog-conversations-v1 ';
