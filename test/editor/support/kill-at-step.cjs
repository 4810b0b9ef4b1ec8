// Preloaded into panelog: kills it just before its Nth change to the file system, N being $KILL_AT_STEP.
const fs = require('node:fs');

let stepsLeft = Number(process.env.KILL_AT_STEP);
for (const name of ['writeFileSync', 'fsyncSync', 'rename', 'linkSync', 'renameSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (--stepsLeft === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
require('node:module').syncBuiltinESMExports();
