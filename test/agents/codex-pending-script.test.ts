import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pendingScriptCalls } from '../../src/agents/codex/pending-script.ts';

const PATCH = '*** Begin Patch\n*** Update File: pot.ts\n@@\n-a\n+b\n*** End Patch';
const script = (input) => ({ type: 'custom_tool_call', name: 'exec', call_id: 'c', input });

test.each([
  [[script('await tools.exec_command({"cmd":"echo \\"a\\"\\nls","justification":"Run?"})')], ['$ echo "a"\nls']],
  [[script('tools.exec_command({ cmd: `ls $HOME` })')], ['$ ls $HOME']],
  [[script(`tools.apply_patch(${JSON.stringify(PATCH)})`)], [PATCH]],
  [[script('tools.exec_command({ cmd: "rm -r " + folder })')], []],
  [[script('tools.exec_command({ cmd: "ls" })'), { type: 'custom_tool_call_output', call_id: 'c' }], []],
])('what Codex waits to be allowed, %#', async (payloads, texts) => {
  const folder = mkdtempSync(join(tmpdir(), 'panelog-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'rollout.jsonl');
  writeFileSync(path, payloads.map((payload) => `${JSON.stringify({ type: 'response_item', payload })}\n`).join(''));
  expect((await pendingScriptCalls(path)).map(({ text }) => text)).toEqual(texts);
});
