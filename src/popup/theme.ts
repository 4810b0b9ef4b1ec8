/**
 * SGR parameters by role. Only the terminal's own palette is used, and colour stays on marks and short labels,
 * so that the popup reads as well on a light background as on a dark one.
 */
export const STYLE = {
  strong: '1',
  faint: '2',
  emphasis: '3',
  underline: '4',
  inverse: '7',
  struck: '9',
  bad: '31',
  good: '32',
  attention: '35',
  accent: '36',
  match: '30;43',
} as const;
