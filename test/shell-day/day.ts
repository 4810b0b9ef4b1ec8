import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const words = (stem, count) => Array.from({ length: count }, (_, index) => `${stem}${index}`).join(' ');
const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1).join('\n');

/** Draws each frame of its progress over the last, as test runners do. */
const CHECK = String.raw`#!/bin/sh
for n in 1 2 3; do printf ' running part%s\n Tests %s of 3\n' $n $n; sleep 0.15; printf '\033[2A\033[Jpassed part%s\n' $n; done
`;
const READ_KEY = { bash: 'read -n1 -p "Go? " key', zsh: 'read -k1 "key?Go? "', fish: 'read -n1 -P "Go? " key' };

export function makeProject(folder) {
  for (const name of ['test', 'src/lib']) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ['test/alpha.ts', 'test/beta.ts', 'note-a', 'note-b'])
    writeFileSync(join(folder, name), `${name}\n`);
  writeFileSync(join(folder, 'build'), '#!/bin/sh\necho compiling\nsleep 0.1\necho built\n', { mode: 0o755 });
  writeFileSync(join(folder, 'check'), CHECK, { mode: 0o755 });
}

/** A working day, in the order that it is lived. */
export const DAY = {
  async plainCommands(person) {
    await person.run('echo good morning', 'good morning');
    await person.run('ls test', 'alpha.ts  beta.ts');
    await person.run('cat note-a', 'note-a');
    await person.run('cat note-a', 'note-a');
    await person.run('cat note-a', 'note-a');
    await person.run('touch made', '');
    await person.run('false', '', 1);
    await person.run('seq 60', numbers(60));
    await person.run('echo "a   b" 日本語', 'a   b 日本語');
    await person.run(' echo secret', 'secret');
    await person.run(`sh -c 'echo broken; exit 3'`, 'broken', 3);
    await person.run('seq 3 | tail -n 1', '3');
    await person.run('./build', 'compiling\nbuilt');
    await person.run(`echo ${words('wrap', 30)}`, words('wrap', 30));
    await person.press('Enter');
    await person.waitForPrompt();
  },

  async folders(person) {
    for (const [name, folder] of [
      ['src', '/src'],
      ['lib', '/src/lib'],
      ['../..', ''],
    ]) {
      await person.run(`cd ${name}`, '');
      person.folder = folder;
      await person.run(`echo in ${name}`, `in ${name}`);
    }
  },

  async completions(person) {
    await person.type('rm -r test/');
    await person.drop('Tab', 'Tab', 'C-u');
    await person.run('ls test/', 'alpha.ts  beta.ts');
    await person.type('cat note-');
    await person.press('Tab');
    if (person.shell === 'bash') await person.press('Tab');
    await person.type('b');
    await person.enter({ text: 'cat note-b', output: 'note-b' });
    await person.type('cat test/al');
    await person.press('Tab');
    await person.enter({ text: 'cat test/alpha.ts', output: 'test/alpha.ts' });
  },

  async cancelledLines(person) {
    await person.type('rm -rf src');
    await person.drop('C-c');
    await person.run('echo still here', 'still here');
    await person.type('rm note-a');
    await person.drop('C-u');
    await person.run('wc -l note-a', '1 note-a');
  },

  async history(person) {
    await person.press('Up');
    await person.enter({ text: 'wc -l note-a', output: '1 note-a' });
    await person.press('C-r');
    await person.type('morn');
    await person.drop(person.shell === 'fish' ? 'Escape' : 'C-g', 'C-u');
    await person.run('echo searched', 'searched');
    await person.press('C-r');
    await person.type('still');
    if (person.shell === 'fish') await person.press('Enter');
    await person.enter({ text: 'echo still here', output: 'still here' });
  },

  async pastes(person) {
    await person.paste('touch first\necho second');
    await person.enter({ text: 'touch first', isPasted: true }, { text: 'echo second', output: 'second' });
    await person.paste('rm -rf test\necho unwanted');
    await person.drop('C-c');
    await person.run('echo pasted', 'pasted');
  },

  async severalLines(person) {
    const isFish = person.shell === 'fish';
    const loop = isFish ? ['for n in 1 2', 'echo n=$n', 'end'] : ['for n in 1 2; do', 'echo n=$n', 'done'];
    const text = isFish ? ['echo "one', 'two"'] : ['cat <<END', 'one', 'two', 'END'];
    for (const [lines, output] of [
      [loop, 'n=1\nn=2'],
      [text, 'one\ntwo'],
    ]) {
      for (const line of lines.slice(0, -1)) {
        await person.type(line);
        await person.press('Enter');
      }
      await person.type(lines.at(-1));
      await person.enter({ text: lines.join('\n'), output });
    }
  },

  async clears(person) {
    for (let run = 0; run < 3; run++) await person.runClearing('clear && ./build', 'compiling\nbuilt');
    await person.look();
    await person.press('Up');
    await person.enter({ text: 'clear && ./build', output: 'compiling\nbuilt' });
    for (let run = 0; run < 2; run++) await person.runClearing('clear; echo fresh', 'fresh');
    await person.run('seq 40', numbers(40));
    await person.runClearing('clear', '');
    await person.run('echo cleared', 'cleared');
    await person.type(`echo ${words('moved', 20)}`);
    await person.press('C-l');
    await person.enter({ text: `echo ${words('moved', 20)}`, output: words('moved', 20) });
    await person.press('C-l');
    await person.run('echo on top', 'on top');
  },

  async resizes(person) {
    await person.run('seq 30', numbers(30));
    await person.type(`echo ${words('narrow', 16)}`);
    await person.resize(50);
    await person.enter({ text: `echo ${words('narrow', 16)}`, output: words('narrow', 16) });
    await person.run(`echo ${words('small', 12)}`, words('small', 12));
    await person.resize(100);
    await person.run('echo wide', 'wide');
    await person.resize(80);
  },

  async programs(person) {
    await person.run('printf unended', 'unended');
    await person.run('./check', 'passed part1\npassed part2\npassed part3');
    await person.answer(READ_KEY[person.shell], { shown: /^Go\?/m, key: 'y', output: 'Go? y' });
    await person.run('echo chose $key', 'chose y');
    await person.answer('seq 500 | less', { shown: /^:/m, key: 'q', output: '' });
    await person.answer(`sh -c 'echo serving; exec sleep 600'`, { shown: /^serving/m, key: 'C-c', code: 130 });
    await person.run('echo stopped', 'stopped');
  },

  /** fish keeps a line that it cannot parse, and draws it again under its complaint. */
  async refusedLines(person) {
    if (person.shell !== 'fish') return;
    await person.type('rm note-a )');
    await person.drop('Enter', 'C-u');
    await person.run('echo refused', 'refused');
    await person.type('echo mended )');
    await person.press('Enter');
    await person.press('BSpace');
    await person.enter({ text: 'echo mended', output: 'mended' });
  },

  async typingAhead(person) {
    await person.type('./build');
    await person.enterAhead({ text: './build' }, { text: 'echo ahead', output: 'ahead' });
  },

  async afternoon(person) {
    for (let step = 1; step <= 4; step++) {
      await person.run(`echo step ${step}`, `step ${step}`);
      await person.run(`mkdir out${step}`, '');
      await person.run(`test -f out${step}`, '', 1);
    }
    await person.run('sleep 1.2', '');
    await person.run('echo good night', 'good night');
  },
};
