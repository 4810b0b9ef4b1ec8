import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { test } from 'vitest';
import { RELEASES, sandboxOf } from './release.ts';
import { recordStored } from './stored.ts';
import { tour } from './tour.ts';

const root = process.env.PANELOG_RELEASE;
if (!root) throw new Error('Set PANELOG_RELEASE to a built checkout of the release.');
const target = join(RELEASES, execaSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: root }).stdout);
// It fails if the folder is there: a record is never made again.
mkdirSync(target);

test('record what the release stores', () => recordStored(sandboxOf(root), target));

test('record what it answers', async () => {
  const entries = Object.entries(await tour(sandboxOf(root)));
  const lines = entries.map(([name, facts]) => `  ${JSON.stringify(name)}: ${JSON.stringify(facts)}`);
  writeFileSync(join(target, 'answers.json'), `{\n${lines.join(',\n')}\n}\n`);
});
