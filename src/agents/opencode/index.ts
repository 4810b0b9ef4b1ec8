import type { Agent, Binding, Evidence } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { bindingOf, inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { argumentAfter } from '../program.ts';
import { RevisedTranscript } from '../transcript/revised-transcript.ts';
import { opencodeMarkers, opencodeMiniMarkers } from './markers.ts';
import { entriesOf, listOpencode } from './store.ts';

const HOME_SCREEN_TITLE = 'OpenCode';
const TITLE_PREFIX = 'OC | ';

export const opencode: Agent = {
  name: 'opencode',
  label: 'opencode',
  markers: [opencodeMarkers, opencodeMiniMarkers],
  sessionCommands: ['attach'],
  store: {
    variables: ['XDG_DATA_HOME', 'OPENCODE_DB'],
    bind,
    list: listOpencode,
    read: ({ id, path }) => new RevisedTranscript([path, `${path}-wal`], (before) => entriesOf(path, id, before)),
    resume: (id) => ['opencode', '-s', id],
  },
};

async function bind(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, title, hook } = evidence;
  const conversations = await listOpencode(spellingsOf(cwd), process.env).catch(() => []);
  const announced = conversations.find(({ id }) => id === hook?.id);
  if (announced) return bindingOf(announced);

  if (title.startsWith(TITLE_PREFIX)) {
    const named = conversations.filter((conversation) => isTitle(title.slice(TITLE_PREFIX.length), conversation.title));
    return inferBinding(evidence, named, named);
  }
  const resumed = title === HOME_SCREEN_TITLE ? undefined : argumentAfter(process.args, '-s', '--session');
  const named = conversations.filter(({ id }) => id === resumed);
  return inferBinding(evidence, conversations, named);
}
