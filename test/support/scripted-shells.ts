import { Api } from '../../src/client/api.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { PROMPT } from './sandbox.ts';
import { initLine, shellCommand } from './shells.ts';

const PROMPTS = {
  bash: `PS1='${PROMPT} '`,
  zsh: `PROMPT='${PROMPT} '`,
  fish: `function fish_prompt; echo -n '${PROMPT} '; end`,
};

/** Opens a shell with the usual prompt, and gives its pane once that shows. */
export async function shellPane(box, shell = 'bash', { hasInit = true, cwd = box.home } = {}) {
  const rc = `${PROMPTS[shell]}\n${hasInit ? initLine(shell) : ''}`;
  const pane = await box.pane(`cd '${cwd}'; exec ${shellCommand(box, shell, rc)}`);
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
