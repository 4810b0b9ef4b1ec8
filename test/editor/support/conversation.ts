const PROJECT = '/srv/shop';
export const SESSION = '7c9e6679-7425-40de-944b-e07fc1f90ae7';

export const text = (words) => ({ type: 'text', text: words });
export const thinking = (words) => ({ type: 'thinking', thinking: words, signature: 'c2lnbmVk' });

export function image(length = 4000, { magic = '\xff\xd8\xff', media_type = 'image/jpeg' } = {}) {
  const data = Buffer.from(magic.padEnd(12, '.'), 'latin1').toString('base64').padEnd(length, 'A');
  return { type: 'image', source: { type: 'base64', media_type, data } };
}

export function numbered(count, width = 40) {
  return Array.from({ length: count }, (_, index) => `line ${index + 1} `.padEnd(width, '.')).join('\n');
}

export const read = (file_path, { output = numbered(12), fields, ...range } = {}) => ({
  name: 'Read',
  input: { file_path, ...range },
  output,
  fields,
});
export const write = (file_path) => ({ name: 'Write', input: { file_path, content: 'new' }, output: 'Written.' });
export const bash = (command, output = 'ok') => ({ name: 'Bash', input: { command }, output });
export const failing = (tool) => ({ ...tool, output: 'Exit code 1', failed: true });

/** Builds a transcript the way Claude Code writes one. `tip` is the uuid that the next entry will follow. */
export class Conversation {
  lines = [];
  tip = null;
  cwd = PROJECT;
  sidechain = false;
  #serial = 0;

  get bytes() {
    return Buffer.from(this.lines.map((line) => `${line}\n`).join(''));
  }

  raw(line) {
    this.lines.push(typeof line === 'string' ? line : JSON.stringify(line));
    return this;
  }

  entry(type, fields) {
    const uuid = `00000000-0000-4000-8000-${String(++this.#serial).padStart(12, '0')}`;
    const envelope = { uuid, timestamp: '2026-03-01T10:00:00.000Z', cwd: this.cwd, sessionId: SESSION };
    this.raw({ parentUuid: this.tip, isSidechain: this.sidechain, type, ...envelope, ...fields });
    this.tip = uuid;
    return this;
  }

  user(content, fields) {
    return this.entry('user', { message: { role: 'user', content }, ...fields });
  }

  prompt(content) {
    return this.user(content, this.sidechain ? {} : { origin: { kind: 'human' } });
  }

  reply(content, id = `msg_${this.#serial}`) {
    const usage = { input_tokens: 10, cache_creation_input_tokens: 200, cache_read_input_tokens: 3000 };
    const blocks = typeof content === 'string' ? [text(content)] : content;
    return this.entry('assistant', { message: { id, role: 'assistant', content: blocks, usage } });
  }

  progress(output = 'working') {
    return this.entry('progress', { data: { type: 'bash_progress', output } });
  }

  snapshot() {
    return this.raw({ type: 'file-history-snapshot', messageId: this.tip, snapshot: { trackedFileBackups: {} } });
  }

  compact(preserved = []) {
    const compactMetadata = { preservedMessages: { uuids: preserved } };
    this.entry('system', {
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: this.tip,
      compactMetadata,
    });
    return this.user('Summary of the conversation so far.', { isCompactSummary: true });
  }

  /** One call and its result after another. */
  use(...tools) {
    for (const tool of tools) this.parallel([tool]);
    return this;
  }

  /** One reply with an entry for each call. Each result hangs from its own call, so the chain forks. */
  parallel(tools, { lead = [], order = tools.map((_, index) => index), beforeResult = () => {} } = {}) {
    const id = `msg_${this.#serial}`;
    for (const block of lead) this.reply([block], id);
    const calls = tools.map((tool) => {
      const call = this.#call(tool);
      return { call, uuid: this.reply([call], id).tip };
    });
    for (const index of order) {
      this.tip = calls[index].uuid;
      beforeResult();
      this.user([resultFor(calls[index].call, tools[index])], tools[index].fields);
    }
    return this;
  }

  /** The older form: every call in one entry, and every result in the next. */
  batch(tools, lead = []) {
    const calls = tools.map((tool) => this.#call(tool));
    return this.reply([...lead, ...calls]).user(calls.map((call, index) => resultFor(call, tools[index])));
  }

  /** A subagent's work, written into its parent's file as older versions did. */
  aside(tool) {
    const { tip } = this;
    Object.assign(this, { sidechain: true, tip: null }).prompt('Look into it').use(tool).reply('Found it.');
    return Object.assign(this, { sidechain: false, tip });
  }

  /** A last exchange, so that what comes before it is not the latest reply. */
  end() {
    return this.prompt('Thanks').reply('You are welcome.');
  }

  #call({ name, input }) {
    return { type: 'tool_use', id: `toolu_${++this.#serial}`, name, input };
  }
}

export function conversation(prompt = 'Fix the cart') {
  return new Conversation().prompt(prompt);
}

function resultFor({ id }, { output, failed }) {
  return { type: 'tool_result', tool_use_id: id, content: output, ...(failed && { is_error: true }) };
}
