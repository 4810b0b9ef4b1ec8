import { listConversations } from '../../agents/conversations.ts';
import { ANSWER_MARK, REQUEST_GLOBAL, type RemoteRequest } from '../conversations/protocol.ts';

const { directories }: RemoteRequest = Reflect.get(globalThis, REQUEST_GLOBAL);

listConversations(directories, process.env).then((listing) =>
  console.log(`\n${ANSWER_MARK}${JSON.stringify(listing)}`),
);
