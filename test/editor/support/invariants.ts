/** What must hold of any edit, worked out from the bytes alone and without the editor's own model. */
import { expect } from 'vitest';

export function linesOf(bytes) {
  return bytes.toString().split(/(?<=\n)/);
}

export function recordsOf(bytes) {
  return linesOf(bytes).flatMap((line) => parse(line) ?? []);
}

export function blocksOf(records, type) {
  return records.flatMap(contentOf).filter((block) => block.type === type);
}

/** The messages that Claude Code would load: the chain, with the rest of each reply on it and their results. */
export function loaded(records) {
  const byUuid = new Map(records.map((record) => [record.uuid, record]));
  const chain = new Set();
  let record = records.findLast(({ uuid, isSidechain }) => uuid && !isSidechain);
  for (; record && !chain.has(record); record = byUuid.get(record.parentUuid ?? record.logicalParentUuid ?? null)) {
    chain.add(record);
  }
  const replyIds = new Set([...chain].map(({ message }) => message?.id).filter(Boolean));
  const replies = records.filter(({ message }) => replyIds.has(message?.id));
  const callIds = new Set(blocksOf(replies, 'tool_use').map(({ id }) => id));
  const answers = (candidate) => contentOf(candidate).some(({ tool_use_id }) => callIds.has(tool_use_id));
  return records.filter((one) => one.message && (chain.has(one) || replies.includes(one) || answers(one)));
}

export function expectSound(bytes) {
  const records = recordsOf(bytes);
  const uuids = new Set(records.map(({ uuid }) => uuid));
  expect(records.filter(({ parentUuid }) => parentUuid != null && !uuids.has(parentUuid))).toEqual([]);
  for (const scope of [records, loaded(records)]) {
    const calls = blocksOf(scope, 'tool_use').map(({ id }) => id);
    const results = blocksOf(scope, 'tool_result').map(({ tool_use_id }) => tool_use_id);
    expect(results.sort()).toEqual(calls.sort());
  }
  expect(records.filter(({ uuid, message }) => uuid && message?.content.length === 0)).toEqual([]);
  expect(blocksOf(records, 'text').filter(({ text }) => !text.trim())).toEqual([]);
  expect(bytes.at(-1)).toBe(0x0a);
}

export function expectHistoryKept(before, after) {
  const survivors = new Set(recordsOf(after).map(({ uuid }) => uuid));
  const reachable = (bytes) => loaded(recordsOf(bytes)).map(({ uuid }) => uuid);
  expect(reachable(after)).toEqual(reachable(before).filter((uuid) => survivors.has(uuid)));
}

export function expectSafeClean(before, after) {
  expectSound(after);
  expectHistoryKept(before, after);
  const [old, now] = [before, after].map((bytes) => recordsOf(bytes).filter(({ isSidechain }) => !isSidechain));
  expect(typedWords(now)).toEqual(typedWords(old));
  expect(blocksOf(now, 'thinking')).toEqual(blocksOf(old, 'thinking'));
  expect(now.findLast(({ uuid }) => uuid).uuid).toBe(old.findLast(({ uuid }) => uuid).uuid);
  expect(linesOf(after).filter(isForeign)).toEqual(linesOf(before).filter(isForeign));
}

function typedWords(records) {
  const prompts = records.filter(({ origin }) => origin?.kind === 'human');
  return [...blocksOf(prompts, 'text'), ...records.flatMap(({ attachment }) => attachment?.prompt ?? [])];
}

function isForeign(line) {
  const record = parse(line);
  return !record?.uuid && record?.type !== 'file-history-snapshot';
}

function contentOf({ type, message }) {
  if (type !== 'user' && type !== 'assistant') return [];
  return typeof message?.content === 'string' ? [{ type: 'text', text: message.content }] : (message?.content ?? []);
}

function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
