// Makes this Node process meet Linux as it would meet macOS. PANELOG_TEST_MACOS=1 loads it into the tests and into every
// panelog that they start. The system's own ps, lsof and stty stand in for Apple's.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const { basename } = require('node:path');

// Other Node programs in the tests' panes inherit NODE_OPTIONS too.
if (process.platform === 'linux' && /\/dist\/[\w-]+\.c?js$|\/vitest\//.test(process.argv[1] ?? '')) {
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  hideProc();
  watchFoldersLikeFsEvents();
  takeBsdStty();
  loadLinuxAddons();
  Module.syncBuiltinESMExports();
}

function wrap(owner, name, around) {
  owner[name] = new Proxy(owner[name], { apply: (original, self, args) => around(original.bind(self), ...args) });
}

function hideProc() {
  const hide = (call, path, ...rest) => call(/^\/proc(\/|$)/.test(path) ? `/nowhere${path}` : path, ...rest);
  const names = /^(access|exists|l?stat|open|opendir|readdir|readFile|readlink|realpath|watch)(Sync)?$/;
  for (const owner of [fs, fs.promises]) {
    for (const name of Object.keys(owner).filter((key) => names.test(key))) wrap(owner, name, hide);
  }
}

/** A folder hears of files that come and go, but not of writes to one that is held open. */
function watchFoldersLikeFsEvents() {
  wrap(fs, 'watch', (watch, path, ...rest) => {
    const watcher = watch(path, ...rest);
    if (fs.statSync(path).isDirectory()) {
      wrap(watcher, 'emit', (emit, type, event, ...more) => event !== 'change' && emit(type, event, ...more));
    }
    return watcher;
  });
}

/** BSD's stty names its terminal with -f and refuses -F, and GNU's does the opposite. */
function takeBsdStty() {
  const swap = (arg) => ({ '-f': '-F', '-F': '-f' })[arg] ?? arg;
  wrap(childProcess.ChildProcess.prototype, 'spawn', (spawn, options) =>
    spawn(basename(options.file) === 'stty' ? { ...options, args: options.args.map(swap) } : options),
  );
}

function loadLinuxAddons() {
  wrap(Module, '_resolveFilename', (resolve, request, ...rest) =>
    resolve(request.replace(/^@libsql\/darwin-(\w+)$/, '@libsql/linux-$1-gnu'), ...rest),
  );
}
