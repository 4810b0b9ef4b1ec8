import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { randomId } from '../../src/text/text.ts';
import { panePath, Sandbox, until } from '../support/sandbox.ts';

const END = '<end>';

/** One tmux server and daemon for a whole file, with ways to open panes in it and act on them. */
export function sharedDaemon() {
  const box = new Sandbox();
  beforeAll(async () => {
    await box.pane('cat');
    await box.start();
  });
  afterAll(() => box.close());

  async function open(command, { shows = '', allow = [], ...size } = {}) {
    const pane = await box.pane(command, size);
    for (const consent of allow) await box.tmux('set', '-p', '-t', pane, `@panelog-allow-${consent}`, 'on');
    await box.shows(pane, shows);
    await box.whenRead(pane);
    return pane;
  }

  /** A pane that asks for bracketed paste and keeps every byte that it is sent. */
  async function recorder(options = {}) {
    const file = join(box.home, randomId());
    const pane = await open(`stty raw -echo; printf '\\033[?2004hready'; exec cat >${file}`, {
      shows: 'ready',
      ...options,
    });
    // Input arrives in order, so once this mark is in the file, nothing sent earlier is still on its way.
    async function received() {
      await box.tmux('send-keys', '-t', pane, '-l', END);
      await until(() => expect(readFileSync(file, 'utf8').endsWith(END)).toBe(true));
      return readFileSync(file, 'utf8').replaceAll(END, '');
    }
    return { pane, received };
  }

  return { box, open, recorder, act: (pane, route, body) => act(box, pane, route, body) };
}

/** The status of a POST together with its JSON, or with its error's code and message. */
export async function act(box, pane, route, body = {}) {
  const response = await box.post(`${panePath(pane)}/${route}`, body);
  const json = await response.json();
  return { status: response.status, ...(json.error ?? json) };
}

export async function questionOf(box, pane, text = '') {
  return until(async () => {
    const { question } = await box.state(pane);
    expect(question?.text).toMatch(text);
    return question;
  });
}

/** Everything that tmux holds of a pane: scrollback, screen, colours and cursor. */
export function picture(box, pane) {
  const modes = '#{cursor_x},#{cursor_y} #{alternate_on}';
  return box.tmux('capture-pane', '-pe', '-S', '-', '-t', pane, ';', 'display', '-p', '-t', pane, modes);
}
