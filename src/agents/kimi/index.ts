import type { Agent, Binding, Evidence } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { kimiMarkers } from './markers.ts';
import { pendingApproval } from './pending-approval.ts';
import { decodeKimi } from './records.ts';
import { listKimi, wirePath } from './store.ts';

const INSTALLED = /(^|\/)kimi-code(\/dist\/main\.mjs)?$/;
/** The banner's first line, or the hint that an earlier run left on exit. */
const RUN_BOUNDARY = /^\s*(│.*Welcome to Kimi|To resume this session: kimi)/;
const REPLY = /^\s*● /;
const BANNER_SESSION = /^\s*│\s+Session:\s+(session_[\da-f-]{36})\s*│$/;

export const kimi: Agent = {
  name: 'kimi',
  label: 'Kimi Code',
  markers: [kimiMarkers],
  installedAs: INSTALLED,
  store: {
    variables: ['KIMI_CODE_HOME'],
    bind,
    list: listKimi,
    read({ path }) {
      const transcript = new LinesTranscript({ path, createDecoder: () => decodeKimi });
      return Object.assign(transcript, { unlistedCalls: () => pendingApproval(path) });
    },
    resume: (id) => ['kimi', '--session', id],
  },
  hook: {
    settings: (command) => `[[hooks]]\nevent = "SessionStart"\ncommand = ${JSON.stringify(command)}`,
    advice: 'Append this to ~/.kimi-code/config.toml.',
  },
};

async function bind(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, title, prompts, hook } = evidence;
  const rows = rowsOfThisRun(evidence.rows);
  const id = hook?.id ?? rows.map((row) => BANNER_SESSION.exec(row)?.[1]).find(Boolean);
  const path = id && wirePath(id, cwd, process.env);
  if (path) return { agent: 'kimi', id, path };

  const conversations = await listKimi(spellingsOf(cwd), process.env);
  // The title outlives both /new and the process, so it counts only while the screen shows a conversation.
  const showsConversation = prompts.length > 0 || rows.some((row) => REPLY.test(row));
  const named = conversations.filter((conversation) => showsConversation && isTitle(title, conversation.title));
  return inferBinding({ ...evidence, rows }, conversations, named);
}

function rowsOfThisRun(rows: string[]): string[] {
  return rows.slice(rows.findLastIndex((row) => RUN_BOUNDARY.test(row)) + 1);
}
