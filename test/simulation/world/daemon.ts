import { PaneStore } from '../../../src/log/pane-store.ts';
import { AgentPanes } from '../../../src/pane/agent/panes.ts';
import { earlierPage, logPage, openEvent, scrollbackPage } from '../../../src/pane/paging.ts';
import { Watcher } from '../../../src/watch/watcher.ts';

/** The real watcher and pane code on a simulated machine, and what a client can get from them. */
export class Daemon {
  /** Every stream message, with its time. */
  messages = [];
  errors = [];
  watcher = null;

  constructor(machine) {
    this.machine = machine;
  }

  get pane() {
    return this.watcher?.get(this.machine.pane.id);
  }

  start() {
    const { machine } = this;
    const store = new PaneStore();
    this.store = store;
    store.subscribe((messages) => {
      for (const message of messages) this.messages.push({ ...message, at: machine.clock.now() });
    });
    const onError = (error) => this.errors.push(error);
    this.agents = new AgentPanes();
    this.watcher = new Watcher({ system: machine, store, agents: this.agents, onError });
    return this.watcher.start();
  }

  stop() {
    const { watcher } = this;
    this.watcher = null;
    return watcher.stop();
  }

  /** The log and every page before it, with bodies. */
  async history() {
    const { pane } = this;
    if (!pane) return [];
    let page = logPage(pane);
    let { events } = page;
    while (page.earlier !== null) {
      page = await earlierPage(pane, page.earlier, 100);
      events = [...page.events, ...events];
    }
    const opened = [];
    for (const event of events) opened.push({ ...(await openEvent(pane, event.id, { mayAskTmux: true })), ...event });
    return opened;
  }

  async scrollback() {
    return this.pane ? (await scrollbackPage(this.pane, undefined, 1000)).lines : [];
  }
}
