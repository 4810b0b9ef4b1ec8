import type { Agent, Binding, Evidence } from '../agent.ts';
import { inferBinding, isTitle } from '../infer.ts';
import { isInteractive } from '../process/program.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { decodeKimi } from './records.ts';
import { listKimi, wirePath } from './store.ts';

const INSTALLED = /\/kimi-code\/dist\/main\.mjs$/;
const BATCH = '-p --prompt acp doctor export login provider server session upgrade web';
const BANNER = /^\s*│\s+Session:\s+(session_[\da-f-]{36})\s*│$/;

export const kimi: Agent = {
  name: 'kimi',
  label: 'Kimi Code',
  variables: ['KIMI_CODE_HOME'],
  recognises: (program) =>
    (/^kimi(-code)?$/.test(program.name) || INSTALLED.test(program.path)) && isInteractive(program, BATCH),
  bind,
  list: listKimi,
  read: ({ path }) => new LinesTranscript({ path, createDecoder: () => decodeKimi }),
  resume: (id) => ['kimi', '--session', id],
};

async function bind(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, title, rows, hook } = evidence;
  const id = hook?.id ?? bannerId(rows);
  const path = id && wirePath(id, cwd, process.env);
  if (path) return { agent: 'kimi', id, path };

  const conversations = await listKimi([cwd], process.env);
  // The title outlives both /new and the process, so it alone binds nothing.
  const isTelling = evidence.prompts.length > 0 || !rows.some(isBannerTop);
  const named = isTelling ? conversations.filter((conversation) => isTitle(title, conversation.title)) : [];
  return inferBinding(evidence, conversations, named);
}

/** The last banner on the screen is this run's. It names no session until there is one. */
function bannerId(rows: string[]): string | undefined {
  const banner = rows.slice(Math.max(0, rows.findLastIndex(isBannerTop)));
  return banner.map((row) => BANNER.exec(row)?.[1]).findLast(Boolean);
}

function isBannerTop(row: string): boolean {
  return /^\s*│.*Welcome to Kimi/.test(row);
}
