/** Runs commands and requests in a sandbox, and keeps facts about the shape of what they give. */
export class Visit {
  facts = {};

  constructor(box) {
    this.box = box;
  }

  note(name, facts) {
    this.facts[name] = [...new Set([...(this.facts[name] ?? []), ...facts])].sort();
  }

  /** A word in capitals stands for its entry in `values`. Gives what was printed, parsed if it is JSON. */
  async command(line, values = {}, options = {}) {
    const args = line.split(' ').map((word) => values[word] ?? word);
    const { exitCode, stdout } = await this.box.panelog(args, options);
    const result = /^[[{]/.test(stdout) && !line.includes('kimi') ? JSON.parse(stdout) : stdout;
    const shown = typeof result === 'string' ? [result === '' ? [] : 'prints text'].flat() : fieldsOf(result);
    this.note(`panelog ${line}`, [`exit ${exitCode}`, ...shown]);
    return result;
  }

  async route(line, values = {}, body = undefined) {
    const [method, pattern] = line.split(' ');
    const path = pattern.slice(1).replace(/\b[A-Z]{2,}\b/g, (word) => encodeURIComponent(values[word]));
    const response = await (method === 'POST' ? this.box.post(path, body) : this.box.request(path));
    const text = await response.text();
    const result = text && JSON.parse(text);
    this.note(line, [`status ${response.status}`, ...(text ? fieldsOf(result) : [])]);
    return result;
  }
}

/** Programs branch on these, so their values are part of the promise. Which events are picked as milestones or hits is not. */
const ENUMERATED = /(?<!(?:milestones|hits)\[\])\.(?:code|kind|tool|agent|activity|need|type|body_format|reason)$/;

/** `.panes[].unread: number`. Of a null, only that it is there. */
export function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (value === null) return [];
  if (typeof value !== 'object') return [ENUMERATED.test(path) ? `${path} = ${value}` : `${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...fieldsOf(inner, `${path}.${key}`)]);
}
