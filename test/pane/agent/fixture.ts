import { expect, onTestFinished } from 'vitest';
import { agentNamed } from '../../../src/agents/registry.ts';
import { orderOf } from '../../../src/log/order.ts';
import { PaneLog } from '../../../src/log/pane-log.ts';
import { AgentReader } from '../../../src/pane/agent/agent-reader.ts';
import { AgentPanes } from '../../../src/pane/agent/panes.ts';
import { instantOn } from '../../../src/util/clock.ts';
import { systemClock } from '../../../src/util/system-clock.ts';
import { realTranscripts } from '../../../src/watch/real-system.ts';
import { converse } from '../../agents/stores/index.ts';
import { linesOf } from '../../agents/support.ts';
import { draw, screenOf } from '../../screen/agent/draw.ts';
import { sandbox } from '../../support/sandbox.ts';

const CWD = '/srv/tea';

/** Agent readers with real logs and real stores. The test plays tmux and the process table. */
export class AgentFixture {
  home = sandbox().home;
  panes = new Map();
  errors = [];
  agents = new AgentPanes();

  constructor() {
    onTestFinished(() => {
      for (const pane of this.panes.values()) pane.close();
      expect(this.errors).toEqual([]);
    });
  }

  /** A conversation whose beats ended a minute ago, unless `time` says when they start. */
  converse(agent, beats, options = {}) {
    const time = Date.now() - 60_000 - beats.length * 1000;
    const conversation = converse(agent, this.home, { cwd: CWD, beats, time, ...options });
    const tellNow = (...more) => {
      for (const beat of more) {
        conversation.time = Math.max(conversation.time + 1, Date.now()) - 1000;
        conversation.tell(beat);
      }
    };
    return Object.assign(conversation, { tellNow });
  }

  pane(agent, options = {}) {
    const pane = new Pane(this, this.panes.size + 1, agent, options);
    this.panes.set(pane.pid, pane);
    return pane;
  }
}

class Pane {
  resets = 0;
  looks = 0;
  #isClosed = false;
  #places = 0;
  #runs = 0;
  #work = Promise.resolve();

  constructor(fixture, pid, agent, { isRemote = false, capacity = 300, from = undefined, forgottenAt = null }) {
    Object.assign(this, { fixture, pid, agent, isRemote, id: `%${pid}` });
    this.log = new PaneLog(capacity, ({ type }) => {
      if (type === 'reset') this.resets++;
    });
    const checkpoint =
      from && JSON.parse(JSON.stringify({ log: from.log.save(50), agentReader: from.agentReader.save() }));
    from?.close();
    if (checkpoint) this.log.restore(checkpoint.log);
    this.launch();
    const host = {
      clock: systemClock,
      findAgent: async () => this.process,
      transcripts: realTranscripts,
      agents: fixture.agents.servicesFor(this.id),
      storage: { marks: () => (forgottenAt ? { forgotten: { at: forgottenAt } } : {}) },
      pollSoon: () => void this.look(),
      onError: (error) => fixture.errors.push(error),
    };
    const place = () => orderOf({ era: 0, address: ++this.#places });
    const restored = checkpoint && { saved: checkpoint.agentReader, events: checkpoint.log.events };
    this.agentReader = new AgentReader({ host, log: this.log, place }, restored);
    host.agents.setReader(this.agentReader);
  }

  get feed() {
    return linesOf(this.log.events);
  }

  launch() {
    const run = { pid: 4_000_000 + ++this.#runs, pids: [], args: [], launch: 'job', startedAt: Date.now() - 3_600_000 };
    this.process = this.isRemote ? null : { ...run, agent: agentNamed(this.agent), env: { HOME: this.fixture.home } };
    this.command = this.isRemote ? 'ssh' : this.agent;
    this.screen = draw(this.agent, []).screen;
  }

  show(beats, scene = {}) {
    this.screen = { ...draw(this.agent, beats, scene).screen, ...scene.screen };
    return this.look();
  }

  exit() {
    Object.assign(this, { process: null, command: 'bash', screen: screenOf(['$ ▮']) });
    return this.look();
  }

  /** Binds the pane exactly, as its agent's hook does. */
  async bind({ agent, id, path }) {
    this.fixture.agents.setSession(this.id, { agent, id, path, ts: Date.now(), ended: false });
    await this.look();
  }

  look() {
    this.#work = this.#work.then(async () => {
      const historical = this.looks++ === 0;
      const facts = { id: this.id, pid: this.pid, command: this.command, cwd: CWD, dead: false };
      const observation = { facts, screen: this.screen, historical, ...instantOn(systemClock) };
      const detection = await this.agentReader.detect({ ...observation, group: null }, observation.now);
      const findings = await this.agentReader.gather(detection, observation);
      if (this.#isClosed) return null;
      this.agentReader.noteDetection(findings, observation);
      this.status = detection.agent && this.agentReader.apply(findings, observation, []);
      return this.status;
    });
    return this.#work;
  }

  close() {
    this.#isClosed = true;
    this.agentReader.close();
  }

  /** The log and every page before it. */
  async history(limit = 3) {
    let events = [...this.log.events];
    for (let page = [null]; page.length > 0; events = [...page, ...events]) {
      page = await this.agentReader.earlier(events[0].order, limit);
    }
    return linesOf(events);
  }
}

export function turns(count, name = 'cup') {
  return Array.from({ length: count }, (_, index) => [
    { prompt: `Pour ${name} ${index}` },
    { reply: `The ${name} ${index} is full to the brim.` },
  ]).flat();
}

export function linesFor(beats) {
  return beats.map(({ prompt, reply }) => (prompt ? `prompt: ${prompt}` : `reply: ${reply}`));
}
