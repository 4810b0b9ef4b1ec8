/** A run as a timeline: what happened, what each capture saw, and what the daemon streamed. */
export function describeRun({ truth, daemon, shell, machine }, history) {
  const captures = machine.pane.captures.filter(({ text }, index, all) => text !== all[index - 1]?.text);
  const streamed = daemon.messages.filter(({ type }) => type === 'event' || type === 'reset');
  const timeline = [
    ...truth.events.map(({ at, kind, text }) => [at, `${kind} ${brief(text)}`]),
    ...truth.disturbances.map(({ at, kind }) => [at, kind.toUpperCase()]),
    ...captures.map(({ at, text }) => [at, `  captured ${text}`]),
    ...streamed.map(({ at, type, data: { event } }) => [at, `    → ${event?.kind ?? type} ${brief(event?.text)}`]),
  ].sort(([left], [right]) => left - right);
  return [
    `Prompt ${brief(shell.prompt)}, ${shell.isReporting ? 'with' : 'without'} shell-init`,
    `Reads of up to ${machine.load} ms, ${machine.hasWakeUps ? 'woken' : 'polled'}`,
    ...timeline.map(([at, line]) => `${String(Math.round(at)).padStart(6)} ${line}`),
    '\nServed in the end:',
    ...history.map(({ kind, text, body }) => `  ${kind} ${brief(text)} ${brief(body)}`),
    '',
  ].join('\n');
}

function brief(text = '') {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 50)}…${text.slice(-50)}` : text);
}
