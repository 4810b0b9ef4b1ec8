import type { Agent, Binding, ConversationRef, Evidence, Transcript } from '../agent.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { sessionStartSettings } from '../hook-settings.ts';
import { isSafeId } from '../ids.ts';
import { argumentAfter } from '../program.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { RevisedTranscript } from '../transcript/revised-transcript.ts';
import { geminiMarkers } from './markers.ts';
import { createGeminiDecoder } from './records.ts';
import { documentEntries, everyConversation, listGemini } from './store.ts';

const INSTALLED = /\/gemini-cli\/(dist|bundle)\//;

export const gemini: Agent = {
  name: 'gemini',
  label: 'Gemini CLI',
  markers: [geminiMarkers],
  installedAs: INSTALLED,
  store: {
    variables: ['GEMINI_CLI_HOME'],
    bind,
    list: listGemini,
    read,
    resume: (id) => ['gemini', '--resume', id],
  },
  hook: { settings: sessionStartSettings, advice: 'Merge this into ~/.gemini/settings.json.' },
};

async function bind(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, hook } = evidence;
  const conversations = await everyConversation(spellingsOf(cwd), process.env);
  if (hook && isSafeId(hook.id)) {
    // On resume, some versions announce a second file that stays empty.
    const path = conversations.find(({ id }) => id === hook.id)?.path ?? hook.path;
    return path ? { agent: 'gemini', id: hook.id, path } : null;
  }
  const resumed = evidence.current ? undefined : argumentAfter(process.args, '--resume', '-r');
  const named = conversations.filter(({ id }) => id === resumed);
  return inferBinding(evidence, conversations, named);
}

function read({ path }: ConversationRef): Transcript {
  if (path.endsWith('.json')) return new RevisedTranscript([path], () => documentEntries(path));
  return new LinesTranscript({ path, createDecoder: createGeminiDecoder });
}
