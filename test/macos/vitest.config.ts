import { defineConfig } from 'vitest/config';
import { OPTIONS } from '../../vitest.config.ts';

/** The tests whose path differs on macOS. `npm run test:macos` runs them with the switch in ../support/macos.cjs. */
export default defineConfig({
  test: {
    ...OPTIONS,
    include: [
      'test/macos/*.test.ts',
      'test/process/*.test.ts',
      'test/watch/file-watch.test.ts',
      'test/agents/{bind,recognise}.test.ts',
      'test/control/send.test.ts',
      'test/e2e/{agent-panes,archive,scripts,shells,states,wakeups}.test.ts',
    ],
  },
});
