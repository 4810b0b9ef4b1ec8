import { parentPort, workerData } from 'node:worker_threads';
import { serveArchive } from '../../archive/serve-thread.ts';

if (parentPort) serveArchive(parentPort, workerData);
