import { basename, dirname, join } from 'node:path';
import type { Agent, Binding, Environment, Evidence, StoredConversation } from '../agent.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { sessionStartSettings } from '../hook-settings.ts';
import { isSafeId } from '../ids.ts';
import { argumentAfter } from '../program.ts';
import { readStatusFile } from '../status-file.ts';
import { configFolder, pathsIn } from '../store/files.ts';
import { directoryOf, findTranscript, projectFolders } from '../store/project-folders.ts';
import { promptIn, skimFiles, type TranscriptEnds, titleFrom } from '../store/transcript-ends.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { qwenMarkers } from './markers.ts';
import { decodeQwen, type QwenRecord } from './records.ts';

const INSTALLED = /\/qwen-code\/(dist\/)?(cli|cli-entry|index)\.js$/;

export const qwen: Agent = {
  name: 'qwen',
  label: 'Qwen Code',
  markers: [qwenMarkers],
  installedAs: INSTALLED,
  store: {
    variables: ['QWEN_HOME', 'QWEN_RUNTIME_DIR'],
    bind,
    list,
    read: ({ path }) => new LinesTranscript({ path, createDecoder: () => decodeQwen }),
    resume: (id) => ['qwen', '--resume', id],
  },
  hook: { settings: sessionStartSettings, advice: 'Merge this into ~/.qwen/settings.json.' },
};

async function bind(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, hook } = evidence;
  const status = await readStatusFile(join(configFolder(process.env, 'QWEN_HOME', '.qwen'), 'sessions'), process.pids);
  const id = status?.sessionId ?? hook?.id;
  if (isSafeId(id)) {
    return {
      agent: 'qwen',
      id,
      path: findTranscript(projectsOf(process.env), status?.cwd ?? cwd, `chats/${id}.jsonl`),
    };
  }
  const conversations = await list(spellingsOf(cwd), process.env);
  const resumed = argumentAfter(process.args, '--resume', '-r');
  const named = conversations.filter((conversation) => conversation.id === resumed);
  return inferBinding(evidence, conversations, named);
}

function list(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const folders = projectFolders(projectsOf(env), directories);
  const paths = folders.flatMap((folder) => pathsIn(join(folder, 'chats'), /\.jsonl$/));
  return skimFiles(paths, async (ends: TranscriptEnds<QwenRecord>, path) => {
    const head: { cwd?: string; title?: string } = {};
    const prompt = await ends.first((record) => {
      head.cwd ??= record.cwd;
      head.title = record.systemPayload?.customTitle ?? head.title;
      return promptIn(record, decodeQwen);
    });
    const directory = directoryOf(dirname(dirname(path)), [head.cwd], directories);
    if (!prompt || !directory) return null;
    const title = titleFrom(
      ends.last('customTitle', ({ systemPayload }) => systemPayload?.customTitle),
      head.title,
      prompt,
    );
    return {
      agent: 'qwen',
      id: basename(path, '.jsonl'),
      last_used: ends.lastTime('timestamp'),
      title,
      directory,
      path,
    };
  });
}

function projectsOf(env: Environment): string {
  return join(configFolder(env, env.QWEN_RUNTIME_DIR ? 'QWEN_RUNTIME_DIR' : 'QWEN_HOME', '.qwen'), 'projects');
}
