import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, ROOT } from './sandbox.ts';

/** The shell blocks under a heading of a docs page. */
export function shellBlocks(page, heading) {
  const section = readFileSync(join(ROOT, 'docs', page), 'utf8')
    .split(`\n## ${heading}\n`)[1]
    .split('\n## ')[0];
  return [...section.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);
}

/** Writes a `panelog` that runs this build into a folder. */
export function putPanelogIn(folder) {
  writeFileSync(join(folder, 'panelog'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
}
