import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { serverSchema } from '../checkpoint/schemas.ts';
import { ADDRESS_FILE } from '../state/daemon-address.ts';
import { CLI_BUNDLE } from '../state/install-paths.ts';
import { StateFile } from '../state/state-file.ts';

const schema = v.object({
  pid: v.number(),
  url: v.string(),
  port: v.number(),
  server: serverSchema,
  /** What `@panelog-host` and `@panelog-port` said. */
  asked: v.object({ host: v.string(), port: v.nullable(v.number()) }),
  build: v.number(),
});

/** The latest run of a socket's daemon. The file stays after it ends, so that the next takes the same port. */
export type DaemonRun = v.InferOutput<typeof schema>;

export function runFile(stateFolder: string): StateFile<DaemonRun> {
  return new StateFile(join(stateFolder, ADDRESS_FILE), 1, schema);
}

export function currentBuild(): number {
  return statSync(CLI_BUNDLE).mtimeMs;
}
