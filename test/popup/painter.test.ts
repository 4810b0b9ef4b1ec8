import { expect, test } from 'vitest';
import { Painter } from '../../src/popup/terminal/painter.ts';

test.for([
  ['1;31', '0;1'],
  ['30;43', '0;7'],
  ['38;5;31;4', '0;4'],
  ['3;48;2;1;2;3;92', '0;3;7'],
  ['36', ''],
])('without colour, the style %s is drawn as %s', ([style, drawn]) => {
  expect(new Painter(false).paint([[{ text: 'x', style }]], 1)).toBe(`\x1b[1H\x1b[${drawn}mx`);
});
