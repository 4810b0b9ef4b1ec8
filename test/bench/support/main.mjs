import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const all = readdirSync('test/bench')
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replace('.ts', ''));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${all.join(', ')}.`);
  process.exit(2);
}

const entryPoints = names.map((name) => `test/bench/${name}.ts`);
await build({
  entryPoints,
  outdir: '.cache/bench',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});

const tmux = execFileSync('tmux', ['-V'], { encoding: 'utf8' }).trim();
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0]}, Node ${process.version}, ${tmux}\n`);
console.log('| Measure | Target | Result | Met |\n|---|---|---|---|');
for (const name of names) {
  const { default: run } = await import(resolve(`.cache/bench/${name}.js`));
  for (const { measure, target, result, met } of await run()) {
    console.log(`| ${measure} | ${target} | ${result} | ${met ? 'yes' : 'NO'} |`);
    if (!met) process.exitCode = 1;
  }
}
