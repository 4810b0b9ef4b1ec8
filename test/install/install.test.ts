import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { dataOf, mcpClient } from '../support/mcp.ts';
import { BASH, PROMPT, ROOT, sandbox } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

const TPM = process.env.TPM_DIR ?? '/usr/share/tmux-plugin-manager';

/** With a temporary HOME, npm has to be told again how it reaches its registry. */
const NPM_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /proxy$|_CA_CERTS$|^SSL_CERT_/i.test(name))),
  ...Object.fromEntries(
    ['registry', 'cache'].map((key) => [`npm_config_${key}`, execaSync('npm', ['config', 'get', key]).stdout]),
  ),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

/** A sandbox with a git repository of the working tree, as a user would clone it. */
async function withRepository() {
  const box = sandbox({ env: NPM_ENV });
  const repository = join(box.folder, 'origin/panelog');
  const files = execaSync('git', ['ls-files', '-co', '--exclude-standard'], { cwd: ROOT, lines: true }).stdout;
  for (const file of files.filter((name) => existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(repository, file));

  const git = (...args) =>
    box.run('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: repository });
  const commit = () => git('add', '-A').then(() => git('commit', '-qm', 'A version'));
  await git('init', '-q');
  await commit();
  return { box, repository, commit };
}

async function startTmux(box, configuration) {
  writeFileSync(join(box.home, '.tmux.conf'), `set -g @panelog-port 0\n${configuration}\n`);
  await box.run('tmux', ['-u', '-S', box.socket, 'new-session', '-d', '-x', '120', '-y', '30', BASH]);
  await box.shows('%0', PROMPT);
  await box.type('%0', 'echo before the plugin');
  const client = await AttachedClient.attach(box, '%0', { width: 120, height: 30 });
  onTestFinished(() => client.close());
  return client;
}

/** The key shows the pane's history, and the link serves the page and the same events. The archive and MCP have them too. */
async function expectMainJob(box, client, panelog) {
  const run = async (...args) => (await box.run(panelog, ['-S', box.socket, ...args])).stdout;
  await expect.poll(async () => (await box.panelog(['status'])).stdout).toContain('Running');
  await client.press('C-b', 'H');
  await client.shows(/│.*echo before the plugin/);
  await client.press('q');

  box.url = JSON.parse(await run('status', '--json')).url;
  box.token = await run('token');
  await box.type('%0', 'echo live');
  await expect.poll(() => box.texts('%0')).toEqual(['echo before the plugin', 'echo live']);
  expect(await (await fetch(box.url)).text()).toContain('app.js');
  expect((await fetch(`${box.url}app.js`)).status).toBe(200);
  expect(await run('shell-init', 'bash')).toContain('_panelog_report');

  const { client: host, call } = await mcpClient(box, [], [await run('mcp', '--path'), '-S', box.socket]);
  onTestFinished(() => host.close());
  expect(dataOf(await call('read_output', { pane: '%0' }))).toMatch(/echo live.*\nlive$/);
  expect(dataOf(await call('search', { text: 'before the plugin' }))).toMatch(/echo before the plugin.*ref \w+/);

  const archived = async () => JSON.parse(await run('history', 'live', '--kind', 'command', '--json')).events;
  await expect.poll(archived).toMatchObject([{ text: 'echo live' }]);
  return { run, call, ref: (await archived())[0].ref };
}

test('npm start, on a fresh clone with no tmux server', async () => {
  const { box, repository } = await withRepository();
  writeFileSync(
    join(box.home, '.tmux.conf'),
    `set -g @panelog-port 0\nset -g default-command "${BASH.replace('$', '\\$')}"\n`,
  );
  const { stdout } = await box.run('npm', ['start', '--', '-S', box.socket], { cwd: repository });
  expect(stdout).toMatch(/Link +http:\/\/127\.0\.0\.1:\d+\/#token=\w+\n.*prefix \+ H\n.*prefix \+ O\n/);

  await box.shows('%0', PROMPT);
  await box.type('%0', 'echo before the plugin');
  const client = await AttachedClient.attach(box, '%0');
  onTestFinished(() => client.close());
  await expectMainJob(box, client, join(repository, 'scripts/panelog'));
});

test('TPM installs it from a git URL, and an update rebuilds it and restarts the daemon', async () => {
  const { box, repository, commit } = await withRepository();
  const client = await startTmux(box, `set -g @plugin 'file://${repository}'\nrun '${TPM}/tpm'`);
  const tpm = async (script, ...args) => {
    await box.run(join(TPM, 'bin', script), args, { env: { TMUX: `${box.socket},0,0` } });
    await box.tmux('source-file', join(box.home, '.tmux.conf'));
  };
  await tpm('install_plugins');
  await client.shows('installing and building in the background');
  await expectMainJob(box, client, join(box.home, '.tmux/plugins/panelog/scripts/panelog'));

  appendFileSync(join(repository, 'web/public/index.html'), '<!-- the next version -->\n');
  await commit();
  await tpm('update_plugins', 'all');
  await expect.poll(() => fetch(box.url).then((response) => response.text(), String)).toContain('the next version');
  expect(await box.texts('%0')).toEqual(['echo before the plugin', 'echo live']);
});

test.for(['a packed tarball', 'a git URL'])('npm install -g of %s', async (source) => {
  const { box, repository } = await withRepository();
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  if (source === 'a packed tarball')
    await box.run('npm', ['pack', '--pack-destination', box.home], { cwd: repository });
  const prefix = join(box.home, 'global');
  mkdirSync(prefix);
  await box.run('npm', [
    'install',
    '-g',
    '--prefix',
    prefix,
    source === 'a git URL' ? `git+file://${repository}` : `./panelog-${version}.tgz`,
  ]);

  box.env.PATH = `${join(prefix, 'bin')}:${box.env.PATH}`;
  const client = await startTmux(box, "run-shell 'panelog plugin'");
  const { run, call, ref } = await expectMainJob(box, client, join(prefix, 'bin/panelog'));
  expect(dataOf(await call('read_output', { ref }))).toMatch(/live$/);

  // The archive needs neither the daemon nor tmux.
  await run('stop');
  await box.tmux('kill-server');
  expect(await run('show', ref)).toBe('live');
  expect(await run('export')).toContain('echo before the plugin');
});
