import { cp, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

// package.json calls this `bundle`: a script named `build` or `prepare` makes npm break a global install from git.

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
// Built aside and swapped in, so that a running popup or hook never meets half a build.
const staging = join(root, '.cache', `dist-${process.pid}`);

const shared = { absWorkingDir: root, bundle: true, logLevel: 'warning', legalComments: 'none' };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  external: ['libsql', 'web-push'],
  // Its CommonJS build requires its own parts in a way that cannot be bundled.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

await mkdir(staging, { recursive: true });
try {
  await Promise.all([buildCli(), buildStandalones(), buildWeb()]);
  await rm(dist, { recursive: true, force: true });
  await rename(staging, dist);
} finally {
  await rm(staging, { recursive: true, force: true });
}

/** Split by command, so that each loads only what it uses. */
function buildCli() {
  return build({
    ...forNode,
    entryPoints: { cli: 'src/cli/main.ts' },
    outdir: staging,
    format: 'esm',
    splitting: true,
    // V8 keeps the source in memory. Names stay, for the stack traces in the daemon's log.
    minifyWhitespace: true,
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  });
}

/** One CommonJS file each: that is what Node starts fastest. */
async function buildStandalones() {
  return build({
    ...forNode,
    entryPoints: await sourcesIn('src/cli/entries'),
    outdir: staging,
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minify: true,
    // V8 looks up the Unicode classes in every literal as it parses a file, also in functions that never run.
    supported: { 'regexp-unicode-property-escapes': false },
    // Few popups render Markdown, and all of them would pay for parsing the libraries.
    external: [...forNode.external, 'marked', 'entities'],
    define: { 'import.meta.dirname': '__dirname' },
  });
}

async function buildWeb() {
  const outdir = join(staging, 'web');
  await cp(join(root, 'web/public'), outdir, { recursive: true });
  return build({
    ...shared,
    entryPoints: await sourcesIn('web/entries'),
    outdir,
    format: 'esm',
    target: 'es2022',
    minify: true,
  });
}

async function sourcesIn(folder) {
  const names = await readdir(join(root, folder));
  return names.filter((name) => /\.(ts|css)$/.test(name)).map((name) => `${folder}/${name}`);
}
