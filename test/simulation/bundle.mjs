import { join } from 'node:path';
import { build } from 'esbuild';

/** Node 20 runs no TypeScript, so the simulator is built first. Gives the file. */
export async function bundleSimulator(outfile, plugins = []) {
  const entryPoints = [join(import.meta.dirname, 'run.ts')];
  await build({ entryPoints, outfile, plugins, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  return outfile;
}
