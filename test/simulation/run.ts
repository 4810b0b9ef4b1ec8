import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { describeRun } from './report.ts';
import { Simulation, seededScript } from './simulation.ts';

const MAX_SHOWN = 20;
const USAGE = 'Usage: npm run simulate -- [--seeds COUNT] [--from FIRST] [--seed SEED], each a whole number above 0.';

if (isMainThread) await main();
else parentPort.postMessage(await failuresAmong(workerData));

async function main() {
  const options = { seed: { type: 'string' }, seeds: { type: 'string' }, from: { type: 'string' } };
  const { seed, seeds = '1000', from = '1' } = parseArgs({ options }).values;
  if (![seed ?? '1', seeds, from].every((text) => /^[1-9]\d*$/.test(text))) {
    console.error(USAGE);
    process.exit(2);
  }

  const all = seed ? [Number(seed)] : Array.from({ length: Number(seeds) }, (_, index) => Number(from) + index);
  const failures = await (seed ? failuresAmong(all, { isTold: true }) : onEveryCore(all));
  for (const { seed, faults } of failures.slice(0, MAX_SHOWN)) {
    console.log(`Seed ${seed}: ${faults.join('\n  ')}\n  Replay it with: npm run simulate -- --seed ${seed}`);
  }
  console.log(`Simulated in ${(performance.now() / 1000).toFixed(1)} s`);
  console.log(`${all.length - failures.length} passed, ${failures.length} failed`);
  process.exitCode = failures.length > 0 ? 1 : 0;
}

async function onEveryCore(seeds) {
  const cores = availableParallelism();
  const shares = Array.from({ length: cores }, (_, core) => seeds.filter((seed) => seed % cores === core));
  const inWorker = (share) =>
    new Promise((resolve, reject) => {
      new Worker(import.meta.filename, { workerData: share }).on('message', resolve).on('error', reject);
    });
  return (await Promise.all(shares.map(inWorker))).flat().sort((left, right) => left.seed - right.seed);
}

async function failuresAmong(seeds, { isTold = false } = {}) {
  const failures = [];
  for (const seed of seeds) {
    const simulation = new Simulation(seed);
    const { history = [], faults } = await simulation.play(seededScript).catch((error) => ({ faults: [error.stack] }));
    if (isTold) console.log(describeRun(simulation, history));
    if (faults.length > 0) failures.push({ seed, faults });
  }
  return failures;
}
