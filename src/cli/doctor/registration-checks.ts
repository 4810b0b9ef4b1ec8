import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { launcherTarget } from '../../state/launcher.ts';
import { launcherPath } from '../../state/paths.ts';
import { attempt } from '../../util/attempt.ts';
import { type CheckResult, ok, problem, warning } from './finding.ts';
import { HOOK_BUNDLE, registeredCommands } from './registered-commands.ts';

const CHECK = 'registered';

/** Looks in agents' and shells' settings for commands that run panelog, and at the paths that they name. */
export function checkRegistrations(): CheckResult[] {
  return [...new Set(settingsFiles(process.env))].flatMap((file) => {
    const text = attempt(() => new TextDecoder().decode(readFileSync(file))) ?? '';
    const words = registeredCommands(file, text).flat();
    const paths = words.map((word) => word.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, homedir)).filter(isAbsolute);
    return paths.length === 0 ? [] : checkPaths(file, [...new Set(paths)]);
  });
}

function checkPaths(file: string, paths: string[]): CheckResult {
  const targets = paths.flatMap((path) => attempt(() => launcherTarget(path)) ?? []);
  const gone = [...paths, ...targets].find((path) => !existsSync(path));
  const register = `Name ${launcherPath()} there instead, as "panelog hook settings" does.`;
  if (gone) {
    const fix = gone === launcherPath() || targets.includes(gone) ? 'Run: panelog start' : register;
    return problem(CHECK, `${file} runs ${gone}, which is gone.`, fix);
  }
  if (paths.some((path) => HOOK_BUNDLE.test(path))) {
    return warning(CHECK, `${file} names Node by a path that an upgrade may remove.`, register);
  }
  return ok(CHECK, `in ${file}`);
}

function settingsFiles(env: NodeJS.ProcessEnv): string[] {
  const home = homedir();
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const folders: [string, string[]][] = [
    [env.CLAUDE_CONFIG_DIR || join(home, '.claude'), ['settings.json']],
    [env.CLAUDE_CONFIG_DIR || home, ['.claude.json']],
    [env.CODEX_HOME || join(home, '.codex'), ['config.toml']],
    [env.GEMINI_CLI_HOME || home, ['.gemini/settings.json']],
    [env.QWEN_HOME || join(home, '.qwen'), ['settings.json']],
    [env.KIMI_CODE_HOME || join(home, '.kimi-code'), ['config.toml', 'mcp.json']],
    [env.COPILOT_HOME || join(home, '.copilot'), ['mcp-config.json']],
    [env.PI_CODING_AGENT_DIR || join(home, '.pi/agent'), ['mcp.json']],
    [config, ['opencode/opencode.json', 'opencode/opencode.jsonc', 'fish/config.fish']],
    [home, ['.bashrc', '.bash_profile']],
    [env.ZDOTDIR || home, ['.zshrc']],
    [
      '.',
      [
        '.claude/settings.json',
        '.claude/settings.local.json',
        '.mcp.json',
        '.gemini/settings.json',
        '.qwen/settings.json',
      ],
    ],
  ];
  return folders.flatMap(([folder, names]) => names.map((name) => resolve(folder, name)));
}
