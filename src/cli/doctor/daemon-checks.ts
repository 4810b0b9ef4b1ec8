import { join } from 'node:path';
import { agentNamed } from '../../agents/registry.ts';
import { requestJson } from '../../client/http.ts';
import { DAEMON_LOG, findDaemon } from '../../daemon/lifecycle.ts';
import { currentBuild, type DaemonRun } from '../../daemon/run-file.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { HealthResponse, StateResponse } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { stateFolder } from '../../state/paths.ts';
import type { Settings } from '../../tmux/settings.ts';
import { connect } from '../connect.ts';
import { type CheckResult, ok, problem, warning } from './finding.ts';
import { checkShells } from './shell-checks.ts';

const PATIENCE_MS = 5000;

export async function checkDaemon(socket: string, settings: Settings): Promise<CheckResult[]> {
  const log = join(stateFolder(socket), DAEMON_LOG);
  const run = await findDaemon(socket);
  if (!run) return [problem('daemon', `Not running. Its log is ${log}`, 'Run: panelog start')];

  try {
    const daemon = await connect(socket);
    const call = { signal: AbortSignal.timeout(PATIENCE_MS) };
    const state = await requestJson<StateResponse>(daemon, 'state', call);
    const health = await requestJson<HealthResponse>(daemon, 'health', call);
    const isCurrent = run.build === currentBuild();
    return [
      isCurrent
        ? ok('daemon', `pid ${run.pid}, log in ${log}`)
        : warning('daemon', 'It is from an older build.', 'Run: panelog start'),
      checkPort(run, settings),
      checkWakeUps(health, settings),
      ...checkShells(state.panes),
      ...state.panes.filter(({ tool, closed }) => !closed && agentNamed(tool)?.store).map(checkBinding),
    ];
  } catch (error) {
    return [problem('daemon', `No answer at ${run.url}: ${messageOf(error)} Its log is ${log}`, 'Run: panelog start')];
  }
}

function checkPort({ url, asked }: DaemonRun, { host, port }: Settings): CheckResult {
  if (asked.host !== host || asked.port !== port) {
    return warning('port', `Still at ${url}, though the options have changed.`, 'Run: panelog start');
  }
  if (/^(?:127\.|::1$|localhost$)/.test(host)) return ok('port', url);
  const detail = `Listening on ${host}, where the token crosses the network unencrypted.`;
  return warning(
    'port',
    detail,
    'Unless that network is private, unset @panelog-host and use a tunnel (docs/phone.md).',
  );
}

function checkWakeUps({ panes }: HealthResponse, { wake }: Settings): CheckResult {
  if (!wake) return ok('wake-ups', 'polling, as @panelog-wake is off');
  const refused = panes.filter(({ armed }) => armed === false).length;
  if (refused > 0) {
    const detail = `${refused} of ${panes.length} panes are polled, because the system refused to watch them.`;
    const limits = 'fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl';
    return warning('wake-ups', detail, `Raise ${process.platform === 'linux' ? limits : '"ulimit -n" for tmux'}.`);
  }
  const areProved = panes.every(({ woken }) => woken);
  return ok('wake-ups', areProved ? 'on every pane' : 'polling, as no output has woken the daemon yet');
}

function checkBinding({ pane_id, tool, conversation }: Pane): CheckResult {
  const check = `${tool} in ${pane_id}`;
  if (conversation) return ok(check, `bound to ${conversation}`);
  const detail =
    'Not bound to a transcript, so it is read from the screen. That is normal before the first prompt, and over ssh.';
  return warning(check, detail, 'If it stays so, see "Recognising and binding" in docs/agents.md.');
}
