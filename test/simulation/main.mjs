import { join } from 'node:path';
import { bundleSimulator } from './bundle.mjs';

await import(await bundleSimulator(join(import.meta.dirname, '../../.cache/simulation.mjs')));
