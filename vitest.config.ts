import { defineConfig } from 'vitest/config';
import { PATIENCE_MS } from './test/support/patience.ts';
import { IS_MACOS_FORCED, MACOS_PRELOAD } from './test/support/platform.ts';

/** What every suite has in common. */
export const OPTIONS = {
  globalSetup: 'test/support/build.ts',
  execArgv: IS_MACOS_FORCED ? ['--require', MACOS_PRELOAD] : [],
  // Most tests wait on tmux or a browser, so more workers than cores pays off.
  maxWorkers: 3,
  testTimeout: 3 * PATIENCE_MS,
  hookTimeout: 3 * PATIENCE_MS,
  expect: { poll: { timeout: PATIENCE_MS, interval: 25 } },
};

/** These run with `npm run test:long`, so that `npm test` stays under five minutes. */
export const SLOW_TESTS = [
  'test/archive/find.test.ts',
  'test/control/probe.test.ts',
  'test/e2e/{checkpoint,forgetting,history,plugin,popup,popup-actions}.test.ts',
  'test/web/{app,feed,input,install}.test.ts',
];
const OTHER_SUITES = 'test/{bench,install,long,macos,real-agents,shell-day,upgrade,webkit}/**';

/** Loading the source takes these longer than running it, so their files share processes. */
const LOGIC_TESTS = 'test/{agents,checkpoint,client,editor,log,pane,popup,screen,simulation,text,util}/**/*.test.ts';
/** A module that one file mocks must not have been loaded by another. */
const MOCKING_TESTS = ['test/agents/screen-only.test.ts', 'test/editor/race.test.ts'];

const { globalSetup, ...perProject } = OPTIONS;
const project = (name, test) => ({ test: { ...perProject, name, ...test } });

export default defineConfig({
  test: {
    globalSetup,
    projects: [
      project('logic', { include: [LOGIC_TESTS], exclude: MOCKING_TESTS, isolate: false }),
      project('mocking', { include: MOCKING_TESTS }),
      project('parts', { include: ['test/**/*.test.ts'], exclude: [LOGIC_TESTS, OTHER_SUITES, ...SLOW_TESTS] }),
    ],
  },
});
