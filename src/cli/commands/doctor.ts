import { messageOf } from '../../protocol/refusal.ts';
import { describeServer } from '../../tmux/describe-server.ts';
import { defineCommand, jsonOption } from '../command.ts';
import { checkArchive } from '../doctor/archive-checks.ts';
import { checkDaemon } from '../doctor/daemon-checks.ts';
import { type CheckResult, ok, problem } from '../doctor/finding.ts';
import { checkRegistrations } from '../doctor/registration-checks.ts';
import { checkTmux } from '../doctor/tmux-checks.ts';
import { print, printJson } from '../output.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✗' };

export default defineCommand({
  details: 'It changes nothing, and exits with 1 if something keeps panelog from working.',
  options: { json: jsonOption },
  examples: ['panelog doctor', 'panelog -L work doctor --json'],
  async run({ socket, options }) {
    const findings = [
      checkNode(),
      ...(await checkServer(socket)),
      ...(await checkArchive(socket)),
      ...checkRegistrations(),
    ];
    if (options.json) printJson({ findings });
    else print(format(findings));
    if (findings.some(({ status }) => status === 'problem')) process.exitCode = 1;
  },
});

function checkNode(): CheckResult {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return ok('Node', `${process.version} at ${process.execPath}`);
  return problem('Node', `${process.version} is too old.`, 'Install Node 20.19 or later, or set @panelog-node to one.');
}

async function checkServer(socket: string): Promise<CheckResult[]> {
  try {
    const server = await describeServer(socket, { withPanes: true });
    return [...(await checkTmux(socket, server)), ...(await checkDaemon(socket, server.settings))];
  } catch (error) {
    return [
      problem(
        'tmux',
        messageOf(error),
        'Start tmux, or name its socket with -S or -L. After upgrading tmux, restart its server.',
      ),
    ];
  }
}

function format(findings: CheckResult[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  return findings
    .flatMap(({ check, status, detail, fix }) => [
      `${MARKS[status]} ${check.padEnd(width)}  ${detail}`,
      ...(fix ? [`${' '.repeat(width + 4)}→ ${fix}`] : []),
    ])
    .join('\n');
}
