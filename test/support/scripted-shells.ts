import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from '../../src/client/api.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { CLI, PROMPT } from './sandbox.ts';

const INIT = `'${process.execPath}' '${CLI}' shell-init`;
const SHELLS = {
  bash: {
    prompt: `PS1='${PROMPT} '; HISTFILE=/dev/null`,
    init: `eval "$(${INIT} bash)"`,
    launch: (folder) => `exec bash --noprofile --rcfile ${folder}/.zshrc`,
  },
  zsh: {
    prompt: `PROMPT='${PROMPT} '`,
    init: `eval "$(${INIT} zsh)"`,
    launch: (folder) => `ZDOTDIR=${folder} exec zsh -d`,
  },
  fish: {
    prompt: `set fish_greeting; function fish_prompt; echo -n '${PROMPT} '; end`,
    init: `${INIT} fish | source`,
    launch: (folder) => `exec fish --no-config --private -C 'source ${folder}/.zshrc'`,
  },
};

/** Opens a shell with the usual prompt, and gives its pane once that shows. */
export async function shellPane(box, name = 'bash', { hasInit = true, cwd = box.home } = {}) {
  const { prompt, init, launch } = SHELLS[name];
  const folder = join(box.folder, crypto.randomUUID());
  mkdirSync(folder);
  writeFileSync(join(folder, '.zshrc'), `${prompt}\n${hasInit ? init : ''}\n`);
  const pane = await box.pane(`cd '${cwd}'; ${launch(folder)}`);
  await box.shows(pane, PROMPT);
  return pane;
}

/** The sandbox's daemon, as `waitForPane` takes it. */
export function accessTo(box) {
  const options = { url: box.url, token: box.token, isBackground: true };
  const reconnect = async () => {
    const address = readDaemonAddress(box.socket, box.env);
    Object.assign(options, address);
    return address ? 'found' : 'absent';
  };
  return { api: new Api(options), reconnect };
}
