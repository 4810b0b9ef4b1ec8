import { wordsIn } from './script/truth.ts';

/** What happens this shortly before a pane closes, or its screen is wiped, may never be captured. */
const UNSEEN_MS = 800;
/** A command that began this long before tmux stalled may still print, or be wiped, during the stall. */
const STALL_REACH_MS = 3000;
const TOLD_KINDS = ['command', 'question', 'prompt', 'reply'];
const FORGOTTEN_QUESTION = 'The pane asks something that was forgotten. Its live screen shows what.';

/** Compares what the daemon streamed and serves with what really happened. Gives a sentence for each fault. */
export async function findFaults(simulation, history) {
  const { daemon, truth } = simulation;
  const { pairs, extras } = pairUp(history, truth);
  return [
    ...daemon.errors.map((error) => `error: ${error.stack}`),
    ...inventedEvents(daemon, truth),
    ...extras.map(({ kind, text }) => `twice, or out of order: ${kind} "${text}"`),
    ...wrongOutput(pairs, history, truth),
    ...losses(pairs, history, truth),
    ...writesAfterClose(simulation),
    ...(await servedAfterForget(simulation, history)),
  ];
}

function tellsOf(event, real, truth) {
  const { kind, text, options } = real;
  if (event.kind !== kind) return false;
  if (standsInFor(event, real, truth)) return true;
  if (kind !== 'question') return event.text === text;
  return event.text.includes(text) && (!options || options.join() === event.meta.options.join());
}

/** A command that was being typed at a forget lacks what it had by then, and a question that was open lacks its words. */
function standsInFor({ text, meta }, real, { disturbances }) {
  const forgets = disturbances.filter(({ kind }) => kind === 'forget');
  const spansForget = (from, until) => forgets.some(({ at, doneAt }) => from <= doneAt && at <= until);
  if (real.kind === 'command')
    return text.startsWith('…') && real.text.endsWith(text.slice(1)) && spansForget(real.typedAt, real.at);
  return text === FORGOTTEN_QUESTION && meta.options.length === 0 && spansForget(real.at, real.answeredAt);
}

/** Each true event with the served one that tells of it, and the served ones that are left over. */
function pairUp(history, truth) {
  const pairs = new Map();
  const extras = [];
  let end = truth.events.length;
  for (const event of history.filter(({ kind }) => TOLD_KINDS.includes(kind)).toReversed()) {
    const fits = (real, at) => at < end && tellsOf(event, real, truth);
    // Runs of one command differ in their output.
    const printedIt = (real, at) => fits(real, at) && real.output.some(({ text }) => event.body?.includes(text));
    const index = truth.events.findLastIndex(truth.events.some(printedIt) ? printedIt : fits);
    if (index < 0) extras.push(event);
    else pairs.set(truth.events[index], event);
    if (index >= 0) end = index;
  }
  return { pairs, extras };
}

/** Also those that were taken back later: somebody may have read them. A message may be streamed as it is drawn. */
function inventedEvents({ messages }, truth) {
  const streamed = messages.filter(({ type }) => type === 'event').map(({ data }) => data.event);
  const isReal = (event) =>
    truth.events.some(
      (real) =>
        tellsOf(event, real, truth) || (['prompt', 'reply'].includes(event.kind) && real.text.startsWith(event.text)),
    );
  return streamed
    .filter((event) => TOLD_KINDS.includes(event.kind) && !isReal(event))
    .map(({ kind, text }) => `invented: ${kind} ${JSON.stringify(text)}`);
}

function linesOf({ body = '' }) {
  return body.split('\n').filter((line) => line !== '' && !line.startsWith('…'));
}

function* wrongOutput(pairs, history, truth) {
  for (const [real, event] of pairs) {
    if (real.kind !== 'command' || real.isAgent) continue;
    // After a gap, the screen alone cannot tell whose output follows.
    const next = history.slice(history.indexOf(event) + 1).find(({ kind }) => kind === 'gap' || kind === 'command');
    const sources = next?.kind === 'gap' ? truth.events.slice(truth.events.indexOf(real)) : [real];
    const printed = sources.flatMap(({ output }) => output.map(({ text }) => text));
    const lines = linesOf(event);
    const foreign = lines.find((line) => !printed.includes(line));
    const isSeenToEnd = !event.meta?.running && next?.kind !== 'gap' && !truth.last('close');
    const frame = isSeenToEnd && real.output.find(({ text, isErased }) => isErased && lines.includes(text));
    if (foreign) yield `invented: "${real.text}" never printed "${foreign}"`;
    else if (frame) yield `left over: "${real.text}" drew over "${frame.text}"`;
    else if (new Set(lines).size < lines.length) yield `twice: a line in the output of "${real.text}"`;
  }

  const passages = history.filter(({ kind }) => kind === 'output' || kind === 'error').flatMap(linesOf);
  const printed = new Set(truth.events.flatMap(({ output }) => output.map(({ text }) => text)));
  const twice = passages.find((line, index) => printed.has(line) && passages.indexOf(line) < index);
  if (twice) yield `twice: the line "${twice}"`;
}

function* losses(pairs, history, truth) {
  const from = truth.last('forget')?.doneAt ?? -1;
  const until = (truth.last('close')?.at ?? Number.POSITIVE_INFINITY) - UNSEEN_MS;
  const text = history.map((event) => `${event.text}\n${event.body}`).join('\n');
  for (const [index, real] of truth.events.entries()) {
    if (real.at <= from || real.at >= until || mayGoUnseen(real, truth)) continue;
    const lostLine = real.output.find((line) => line.at !== null && line.at < until && !text.includes(line.text));
    if (pairs.has(real) && !lostLine) continue;

    const placeOf = (events) => history.indexOf(pairs.get(events.find((other) => pairs.has(other))));
    const before = placeOf(truth.events.slice(0, index).reverse());
    const after = placeOf(truth.events.slice(index + 1).filter(({ kind }) => kind === 'command'));
    const hasGap = history.slice(before + 1, after < 0 ? undefined : after).some(({ kind }) => kind === 'gap');
    if (!hasGap) yield `lost without a gap: ${pairs.has(real) ? `"${lostLine.text}"` : `${real.kind} "${real.text}"`}`;
  }
}

/** What leaves no trace in tmux while nobody can look, or is from a log that a restart could not carry on. */
function mayGoUnseen({ kind, at, isBound }, { disturbances }) {
  const isGoneLater = disturbances.some((other) => ['clear', 'close'].includes(other.kind) && other.at >= at);
  return disturbances.some(({ kind: cause, at: start, doneAt }) => {
    if (cause === 'restart') return at < doneAt + UNSEEN_MS && (kind !== 'command' || isGoneLater);
    const isOnlyOnScreen = kind !== 'command' && !isBound;
    return cause === 'stall' && at > start - STALL_REACH_MS && at < doneAt && (isOnlyOnScreen || isGoneLater);
  });
}

function* writesAfterClose({ daemon, machine }) {
  if (machine.pane.isOpen || !daemon.pane) return;
  const { closed, activity, question } = daemon.pane.record.toJSON();
  if (!closed || activity !== 'idle' || question) yield `after close: the pane is ${closed ? activity : 'open'}`;
  const closedAt = daemon.messages.findIndex(({ data }) => data.closed);
  const late = daemon.messages.slice(closedAt + 1).find(({ type }) => type === 'event');
  if (late) yield `after close: ${late.data.event.kind} "${late.data.event.text}" was logged`;
}

async function servedAfterForget({ daemon, machine, truth }, history) {
  const forget = truth.last('forget');
  if (!forget) return [];
  const streamed = daemon.messages.filter(({ type, at }) => type === 'event' && at > forget.doneAt);
  const sources = { history, streamed, scrollback: await daemon.scrollback(), files: [...machine.files.values()] };
  return Object.entries(sources).flatMap(([name, content]) => {
    const word = wordsIn(JSON.stringify(content)).find((found) => truth.writtenAt.get(found) < forget.at);
    return word ? [`after forget: "${word}" is in the ${name}`] : [];
  });
}
