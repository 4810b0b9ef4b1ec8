import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { describeRun } from './report.ts';
import { Simulation, seededScript } from './simulation.ts';

const USAGE = 'Usage: npm run simulate -- [--seeds COUNT] [--from FIRST] [--bail] | --seed SEED';
const OPTIONS = {
  seed: { type: 'string' },
  seeds: { type: 'string', default: '1000' },
  from: { type: 'string', default: '1' },
  bail: { type: 'boolean' },
};

const totals = { passed: 0, failed: 0 };

if (isMainThread) await main(parseArgs({ options: OPTIONS }).values);
else for (const seed of workerData) parentPort.postMessage({ seed, faults: (await play(seed)).faults });

async function main({ seed, seeds, from, bail }) {
  if (![seed ?? '1', seeds, from].every((text) => /^[1-9]\d*$/.test(text))) {
    console.error(`${USAGE}\nEach number is a whole one above 0.`);
    process.exit(2);
  }
  if (seed) {
    const { simulation, history, faults } = await play(Number(seed));
    console.log(describeRun(simulation, history));
    count({ seed, faults });
  } else {
    const all = Array.from({ length: Number(seeds) }, (_, index) => Number(from) + index);
    await onEveryCore(all, (result) => count(result) || (bail && finish()));
  }
  finish();
}

async function play(seed) {
  const simulation = new Simulation(seed);
  const result = await simulation.play(seededScript).catch((error) => ({ history: [], faults: [error.stack] }));
  return { simulation, ...result };
}

function onEveryCore(seeds, onResult) {
  const cores = availableParallelism();
  const inWorker = (_, core) =>
    new Promise((resolve, reject) => {
      const workerData = seeds.filter((seed) => seed % cores === core);
      new Worker(import.meta.filename, { workerData }).on('message', onResult).on('exit', resolve).on('error', reject);
    });
  return Promise.all(Array.from({ length: cores }, inWorker));
}

/** Says whether the seed passed. */
function count({ seed, faults }) {
  totals[faults.length === 0 ? 'passed' : 'failed']++;
  if (faults.length === 0) return true;
  console.log(`Seed ${seed}: ${faults.join('\n  ')}\n  Replay it with: npm run simulate -- --seed ${seed}`);
  return false;
}

function finish() {
  console.log(`Simulated in ${(performance.now() / 1000).toFixed(1)} s`);
  console.log(`${totals.passed} passed, ${totals.failed} failed`);
  process.exit(totals.failed > 0 ? 1 : 0);
}
