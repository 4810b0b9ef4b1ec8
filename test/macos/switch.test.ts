import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('the tests, and the bundles that they start, are on macOS and have no /proc', async () => {
  expect([process.platform, existsSync('/proc/self')]).toEqual(['darwin', false]);

  const box = sandbox();
  mkdirSync(join(box.home, 'dist'));
  writeFileSync(
    join(box.home, 'dist/cli.cjs'),
    "console.log(process.platform, require('fs').existsSync('/proc/self'))",
  );
  expect((await box.run(process.execPath, ['dist/cli.cjs'])).stdout).toBe('darwin false');
});
