import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../src/util/attempt.ts';

const MS_PER_TICK = 10;

export function percentile(samples, share) {
  return samples.toSorted((left, right) => left - right)[Math.max(0, Math.ceil(samples.length * share) - 1)];
}

export const median = (samples) => percentile(samples, 0.5);
export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const percent = (value) => `${value.toFixed(2)}%`;
export const times = (value) => `${value.toFixed(value < 10 ? 2 : 0)}×`;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The CPU time of a process alone, all threads. */
export function ownCpuMs(pid) {
  const nanoseconds = (task) => Number(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8').split(' ')[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6;
}

/** The CPU time of a process and of all its children, living or ended. */
export function treeCpuMs(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    const reaped = (Number(fields[13]) + Number(fields[14])) * MS_PER_TICK;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + treeCpuMs(child), ownCpuMs(pid) + reaped);
  } catch {
    return 0;
  }
}

export function residentMb(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export function descriptorCount(pid) {
  return readdirSync(`/proc/${pid}/fd`).length;
}

export function inotifyWatchCount(pid) {
  const watchesOf = (descriptor) =>
    attempt(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8').match(/^inotify /gm)?.length) ?? 0;
  return readdirSync(`/proc/${pid}/fdinfo`).reduce((sum, descriptor) => sum + watchesOf(descriptor), 0);
}

export function descendantCount(pid) {
  const children = attempt(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g)) ?? [];
  return children.reduce((sum, child) => sum + 1 + descendantCount(child), 0);
}

/** The sizes of some of the files under a folder. */
export function fileSizes(folder, isCounted) {
  const names = readdirSync(folder, { recursive: true }).filter(isCounted);
  const entries = names.map((name) => attempt(() => statSync(join(folder, name))));
  return entries.filter((entry) => entry?.isFile()).map(({ size }) => size);
}
