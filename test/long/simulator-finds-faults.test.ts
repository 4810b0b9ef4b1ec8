import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bundleSimulator } from '../simulation/bundle.mjs';
import { ROOT } from '../support/sandbox.ts';

/** One agent straight after another, on a slow machine. The usual script has that too seldom for CI's seeds to show it. */
const AGENTS_IN_HASTE = [
  ['random.pick([2, 2, 10, 60])', '200'],
  ['random.pick([0, 0, 1, 1, 2])', '0'],
  ['isHasty = random.chance(0.5)', 'isHasty = true'],
  ['random.chance(0.8)', 'false'],
].map((edit) => ['test/simulation/simulation.ts', ...edit]);

/** Each takes one guard against a race out of the source, as `[file, text, replacement]`. */
const FAULTS = {
  'an agent is admitted against a screen from before its launch': {
    edits: [['src/pane/pane-reader.ts', 'this.agents.isNewRun(current.detection)', 'false'], ...AGENTS_IN_HASTE],
    found: /lost without a gap: command/,
  },
  'a repaint that a capture cuts is not waited for': {
    edits: [
      ['src/screen/shell/repaints.ts', 'expected.isUnderWay || ', ''],
      ['src/screen/shell/repaints.ts', 'return mayWait && ', 'return false && '],
    ],
    found: /twice: /,
  },
  'the first line of a prompt does not wait for the second': {
    edits: [['src/screen/shell/header-wait.ts', 'WAIT_MS = 400', 'WAIT_MS = 0']],
    found: /never printed "(┌──|╭─|dev@box|~\/tea)/,
  },
};

function editing(edits) {
  const sources = new Map();
  for (const [file, text, replacement] of edits) {
    const path = join(ROOT, file);
    const source = sources.get(path) ?? readFileSync(path, 'utf8');
    expect(source).toContain(text);
    sources.set(path, source.replace(text, replacement));
  }
  const load = ({ path }) => (sources.has(path) ? { contents: sources.get(path), loader: 'ts' } : undefined);
  return { name: 'editing', setup: (build) => build.onLoad({ filter: /\.ts$/ }, load) };
}

test.for(Object.keys(FAULTS))('the simulator fails if %s', async (name) => {
  const { edits, found } = FAULTS[name];
  const simulator = await bundleSimulator(join(ROOT, '.cache/faulty-simulation.mjs'), [editing(edits)]);
  const { exitCode, stdout } = await execa(process.execPath, [simulator, '--bail'], { reject: false });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(found);
  expect(stdout).toMatch(/npm run simulate -- --seed \d+/);
});
