import { join, resolve } from 'node:path';
import { orderField } from '../../log/order.ts';
import { attempt } from '../../util/attempt.ts';
import type { Environment, FullEntry, StoredConversation } from '../agent.ts';
import { configFolder, parseObject, pathsIn } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { titleFrom } from '../store/transcript-ends.ts';
import { EntryBuilder, lastRevisions } from '../transcript/entry-builder.ts';
import { query } from './database.ts';
import { endingSteps, type Message, type MessagePart, partSteps } from './parts.ts';

const PAGE_MESSAGES = 25;
const TIME_DIGITS = 12;
const PART_DIGITS = 4;
/** Room for whatever an editor put before the person's words. */
const MAX_FIRST_PROMPT = 100_000;
const UNNAMED = /^New session - \d/;

// The same file holds accounts and credentials. Only these three tables are ever read.
const SESSIONS = `
  SELECT id, directory, time_updated, substr(title, 1, 500) AS title,
    CASE WHEN title LIKE 'New session - %' OR title GLOB '[#<]*' THEN (
      SELECT substr(p.data ->> 'text', 1, ${MAX_FIRST_PROMPT}) FROM message m JOIN part p ON p.message_id = m.id
      WHERE m.session_id = session.id AND json_valid(p.data) AND p.data ->> 'type' = 'text' AND p.data ->> 'synthetic' IS NOT 1
      ORDER BY m.time_created, m.id, p.id LIMIT 1
    ) END AS prompt
  FROM session
  WHERE parent_id IS NULL AND time_archived IS NULL AND (? IS NULL OR directory IN (SELECT value FROM json_each(?)))`;

const PAGE = `
  SELECT m.id, m.time_created, m.message, p.id AS part_id, p.time_created AS part_time, p.data AS part
  FROM (
    SELECT id, time_created, data AS message FROM message WHERE session_id = ? AND (time_created, id) < (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT ${PAGE_MESSAGES}
  ) m LEFT JOIN part p ON p.message_id = m.id
  ORDER BY m.time_created, m.id, p.id`;

interface SessionRow {
  id: string;
  directory: string;
  time_updated: number;
  title: string;
  prompt: string | null;
}

interface PartRow {
  id: string;
  time_created: number;
  message: string;
  part_id: string | null;
  part_time: number;
  part: string | null;
}

/** A build from Nix or from source names its database after its channel, and one person may have used several. */
function databasePaths(env: Environment): string[] {
  const folder = join(configFolder(env, 'XDG_DATA_HOME', '.local/share'), 'opencode');
  return env.OPENCODE_DB ? [resolve(folder, env.OPENCODE_DB)] : pathsIn(folder, /^opencode(-[\w.-]+)?\.db$/);
}

/** A session that was copied to another database comes once, from where it was used last. */
export async function listOpencode(directories: string[] | null, env: Environment): Promise<StoredConversation[]> {
  const listings = await Promise.allSettled(databasePaths(env).map((path) => sessionsIn(path, directories)));
  const read = listings.filter((listing) => listing.status === 'fulfilled');
  if (read.length === 0 && listings[0]?.status === 'rejected') throw listings[0].reason;
  const oldestFirst = read.flatMap(({ value }) => value).sort((left, right) => left.last_used - right.last_used);
  return [...new Map(oldestFirst.map((session) => [session.id, session])).values()];
}

async function sessionsIn(path: string, directories: string[] | null): Promise<StoredConversation[]> {
  const wanted = directories && JSON.stringify(directories);
  return query<SessionRow>(path, SESSIONS, wanted, wanted)
    .filter(({ title, prompt }) => prompt || !UNNAMED.test(title))
    .map(({ id, directory, time_updated, title, prompt }) => {
      return {
        agent: 'opencode',
        id,
        last_used: time_updated,
        title: titleFrom(UNNAMED.test(title) ? '' : title, prompt),
        directory,
        path,
      };
    });
}

/** A session's entries, newest first, read a page of messages at a time. */
export async function* entriesOf(path: string, session: string, before?: string): AsyncIterable<FullEntry> {
  const latest = before === undefined ? Number.MAX_SAFE_INTEGER : Number.parseInt(before.slice(0, TIME_DIGITS), 16) + 1;
  let oldest: PartRow | undefined;
  do {
    await pace();
    const rows = query<PartRow>(path, PAGE, session, oldest?.time_created ?? latest, oldest?.id ?? '');
    yield* byMessage(rows)
      .flatMap((parts) => attempt(() => messageEntries(parts)) ?? [])
      .reverse();
    oldest = rows[0];
  } while (oldest);
}

function byMessage(rows: PartRow[]): [PartRow, ...PartRow[]][] {
  const messages = new Map<string, [PartRow, ...PartRow[]]>();
  for (const row of rows) if (!messages.get(row.id)?.push(row)) messages.set(row.id, [row]);
  return [...messages.values()];
}

function messageEntries(rows: [PartRow, ...PartRow[]]): FullEntry[] {
  const [{ id, time_created, message: data }] = rows;
  const message = parseObject<Message>(data) ?? {};
  // An id begins with a counter, which orders the messages of one millisecond.
  const counter = (/^msg_([\da-f]{12})/.exec(id)?.[1] ?? '').padStart(TIME_DIGITS, '0');
  const placeOf = (index: number) => orderField(time_created, TIME_DIGITS) + counter + orderField(index, PART_DIGITS);
  const builder = new EntryBuilder();
  const entries = rows.flatMap(({ part_id, part_time, part }, index) =>
    builder.enter(
      partSteps(parseObject<MessagePart>(part ?? '') ?? {}, part_id ?? '', part_time, message),
      placeOf(index),
    ),
  );
  return lastRevisions([...entries, ...builder.enter(endingSteps(message, id), placeOf(16 ** PART_DIGITS - 1))]);
}
