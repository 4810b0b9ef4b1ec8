import { basename } from 'node:path';
import { playAgent } from '../demo/actor/agent.ts';
import { playProgram } from '../demo/actor/programs.ts';

// It is started through a link that has the name of the program it stands in for.
const [, link = '', ...args] = process.argv;
const name = basename(link);
void (name === 'claude' ? playAgent() : playProgram([name, ...args].join(' ')));
