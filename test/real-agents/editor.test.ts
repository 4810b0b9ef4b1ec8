import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectAcceptable } from '../editor/support/api-rules.ts';
import { expectSound, linesOf } from '../editor/support/invariants.ts';
import { REJECTED } from '../editor/support/rejected.ts';
import { rigFor } from './rig.ts';

const SCENARIO = {
  turns: [
    { prompt: 'Count up', steps: [{ shell: 'seq 10001 12000' }, { text: 'Counted.' }] },
    { prompt: 'Say hello', steps: [{ text: 'Greetings.' }] },
    { prompt: 'Say goodbye', steps: [{ text: 'Farewell.' }] },
    { prompt: 'Once more', steps: [{ text: 'Still here.' }] },
  ],
};

test('Claude Code carries on after a live clean, and resumes after a clean and after a repair', async () => {
  const rig = await rigFor('claude', SCENARIO);
  const { box } = rig;
  const edit = async (...args) => JSON.parse((await box.panelog(['transcript', ...args, '--json'])).stdout);
  const heard = () => rig.model.heard.map(({ text }) => text).join('\n');
  const ask = async (pane, prompt, reply) => {
    await rig.submit(pane, prompt);
    await box.shows(pane, reply);
  };

  const first = await rig.launch();
  await rig.submit(first, 'Count up');
  await rig.allow(first);
  await box.shows(first, 'Counted.');
  expect((await edit('clean', first)).error.code).toBe('agent_running');
  await expect.poll(async () => (await edit('clean', first, '--live')).written, { interval: 500 }).toBe(true);
  await ask(first, 'Say hello', 'Greetings.');
  expect(heard()).toContain('11000');
  await rig.quit(first);

  const { file, saving } = await edit('clean', first);
  expect(saving.tokens).toBeGreaterThan(2000);
  const second = await rig.launch({ args: ['--continue'] });
  await ask(second, 'Say goodbye', 'Farewell.');
  expect(heard()).toMatch(/Count up.*10010\n\[… 1980 lines removed.*Counted.*Greetings/s);
  await rig.quit(second);

  const isCall = (line) => line.includes('"type":"assistant"') && line.includes('"type":"tool_use"');
  writeFileSync(
    file,
    linesOf(readFileSync(file))
      .map((line) => (isCall(line) ? `${line.slice(0, 80)}\n` : line))
      .join(''),
  );
  const { faults } = await edit('repair', file);
  expect(faults.map(({ kind }) => kind)).toEqual(['malformed', 'chain_missing_parent', 'orphaned_result']);
  await ask(await rig.launch({ args: ['--continue'] }), 'Once more', 'Still here.');
  expect(heard()).toMatch(/Count up.*Counted.*Greetings.*Farewell/s);
  expectSound(readFileSync(file));
});

test('whatever the API would have rejected, Claude Code sends a sound request after a repair', async () => {
  const { box, model, project } = await rigFor('claude', SCENARIO);
  const file = join(project, 'conversation.jsonl');
  for (const [kind, name, make] of REJECTED) {
    const { bytes } = make().end();
    writeFileSync(file, bytes);
    const { faults } = JSON.parse((await box.panelog(['transcript', 'repair', file, '--json'])).stdout);
    expect(faults[0].kind, name).toBe(kind);

    await box.run('claude', ['--print', '--resume', file, 'Once more'], { cwd: project, stdin: 'ignore' });
    const messages = model.lastBody.messages.filter(({ role }) => role !== 'system');
    expect(JSON.stringify(messages), name).toMatch(/Fix the cart.*Fixed\..*Thanks.*You are welcome.*Once more/);
    expect(() => expectAcceptable(messages), name).not.toThrow();
  }
}, 300_000);
