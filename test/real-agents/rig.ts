import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import type { AgentName } from '../../src/protocol/types.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { BASH, Sandbox } from '../support/sandbox.ts';
import { ScriptedModel } from './model/server.ts';
import { claude } from './programs/claude.ts';
import { codex } from './programs/codex.ts';
import { copilot } from './programs/copilot.ts';
import { gemini } from './programs/gemini.ts';
import { kimi } from './programs/kimi.ts';
import { opencode } from './programs/opencode.ts';
import { pi } from './programs/pi.ts';
import type { Program } from './programs/program.ts';
import { qwen } from './programs/qwen.ts';
import type { Scenario, Step } from './scenario.ts';

const PROGRAMS: Record<AgentName, Program> = { claude, codex, opencode, gemini, qwen, kimi, copilot, pi };
/** Agents ignore a key that follows a paste, another key or a new dialog too closely. */
const KEY_GAP_MS = 600;

/** One real agent, set up in a sandbox to talk to a scripted model. Its methods act as a user would, without panelog. */
class Rig {
  box = new Sandbox({ SHELL: '/bin/bash' });
  project = join(this.box.home, 'project');
  program: Program;
  model: ScriptedModel;
  #args: string[] = [];

  constructor(
    readonly agent: AgentName,
    private readonly scenario: Scenario,
  ) {
    this.program = PROGRAMS[agent];
    this.model = new ScriptedModel(scenario, (step) => this.#toolCall(step));
  }

  /** The sandbox's tmux server inherits the agent's environment, so any of its panes can run the agent. */
  async setUp({ fullScreen }: { fullScreen?: boolean } = {}) {
    assertOffline();
    await this.model.listen();
    const { home } = this.box;
    const setting = { modelUrl: this.model.url, home, project: this.project, fullScreen };
    const { env, files, args = [] } = this.program.configure(setting);
    const PATH = [this.#linkPrograms(), process.env.PATH].join(delimiter);
    Object.assign(this.box.env, env, { PATH });
    this.#args = args;

    // A login shell would otherwise take the system's PATH.
    writeFiles(home, { ...files, '.profile': `PATH=${shellQuote(PATH)}\n` });
    mkdirSync(this.project);
    writeFiles(this.project, this.scenario.files ?? {});
  }

  /** Starts the agent from a shell in a new pane, and gives the pane once it takes input. */
  async launch({ args = [], width = 100, height = 30, options = {}, wrap = (command) => command } = {}) {
    const pane = await this.box.pane(BASH, { width, height, options });
    await this.box.type(pane, `cd ${shellQuote(this.project)}`);
    await this.box.type(pane, wrap(shellQuote(this.agent, ...this.#args, ...args)));
    await this.ready(pane);
    return pane;
  }

  /** An agent may take longer to start than the sandbox waits. */
  async ready(pane: string) {
    await expect.poll(() => this.box.screen(pane)).toMatch(this.program.ready);
  }

  /** Submits a prompt or a slash command. */
  async submit(pane: string, text: string) {
    await sleep(KEY_GAP_MS);
    const empty = await this.box.screen(pane);
    await this.box.run('tmux', ['-S', this.box.socket, 'load-buffer', '-', ';', 'paste-buffer', '-dp', '-t', pane], {
      input: text,
    });
    await expect.poll(() => this.box.screen(pane)).not.toBe(empty);
    await this.press(pane, 'Enter');
  }

  allow(pane: string) {
    return this.#answer(pane, this.program.permission, ['Enter']);
  }

  deny(pane: string) {
    return this.#answer(pane, this.program.permission, ['Escape']);
  }

  choose(pane: string, option: number) {
    return this.#answer(pane, this.program.choose.shown, this.program.choose.keys(option));
  }

  async press(pane: string, ...keys: string[]) {
    for (const key of keys) {
      await sleep(KEY_GAP_MS);
      await this.box.tmux('send-keys', '-t', pane, key);
    }
  }

  /** Leaves the agent for the shell that started it. */
  async quit(pane: string) {
    await this.submit(pane, this.program.commands?.exit ?? '/exit');
    await expect.poll(() => this.box.tmux('display', '-p', '-t', pane, '#{pane_current_command}')).toBe('bash');
  }

  async version() {
    return (await this.box.run(this.agent, ['--version'])).stdout.match(/\d+\.\d+\.\d+/)[0];
  }

  async close() {
    this.model.close();
    const [command, ...args] = this.program.cleanUp ?? [];
    await this.#endPanes();
    if (command) await this.box.run(command, args, { reject: false });
    await this.box.close();
  }

  async #answer(pane: string, dialog: RegExp, keys: string[]) {
    await this.box.shows(pane, dialog);
    const asking = await this.box.screen(pane);
    await this.press(pane, ...keys);
    await expect.poll(() => this.box.screen(pane)).not.toBe(asking);
  }

  /** An agent that is only hung up on goes on writing to HOME while that is being removed. */
  async #endPanes() {
    const pids = await this.box.tmux('list-panes', '-a', '-F', '#{pane_pid}').catch(() => '');
    if (pids) await this.box.run('pkill', ['-KILL', '--session', pids.replaceAll('\n', ',')], { reject: false });
  }

  /** A folder for the front of PATH, with this agent and a Node that it runs on. */
  #linkPrograms(): string {
    const bin = join(this.box.folder, 'bin');
    mkdirSync(bin);
    symlinkSync(resolve(process.env.PANELOG_TEST_AGENTS, 'bin', this.agent), join(bin, this.agent));
    symlinkSync(this.program.needsRecentNode ? process.env.PANELOG_TEST_NODE : process.execPath, join(bin, 'node'));
    return bin;
  }

  #toolCall({ shell, read, edit, question, mcp }: Step) {
    const { tools } = this.program;
    if (shell) return tools.shell(shell);
    if (read) return tools.read(join(this.project, read));
    if (edit) return tools.edit({ ...edit, file: join(this.project, edit.file) });
    if (mcp) return tools.mcp(mcp.tool, mcp.input);
    return question && tools.question(question);
  }
}

/** A rig that is set up, and closes when the test ends. A failure prints its first pane. */
export async function rigFor(agent: AgentName, scenario: Scenario, options = {}) {
  const rig = new Rig(agent, scenario);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(await rig.box.screen('%0').catch(String));
    await rig.close();
  });
  await rig.setUp(options);
  return rig;
}

function assertOffline() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal) || !process.env.PANELOG_TEST_AGENTS) {
    throw new Error('Real agents run only without a network. Use `npm run test:agents`.');
  }
}

function writeFiles(folder: string, files: Record<string, object | string>) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  }
}
