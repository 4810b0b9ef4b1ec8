import { expect, test } from 'vitest';
import { parseSettings } from '../../src/tmux/settings.ts';

test('options are read as people type them', () => {
  const settings = parseSettings({
    '@panelog-port': ' 8080\r',
    '@panelog-record-prompts': 'OFF',
    '@panelog-status-line': 'Yes',
  });
  expect(settings).toMatchObject({ port: 8080, recordPrompts: false, statusLine: true, maxEvents: 300, problems: [] });
});

test('a value that makes no sense is named, and the default applies', () => {
  expect(parseSettings({ '@panelog-max-events': 'lots', '@panelog-port': '70000' })).toMatchObject({
    maxEvents: 300,
    port: null,
    problems: [
      expect.stringContaining('@panelog-port'),
      '@panelog-max-events must be a whole number from 1 to 20000, not "lots".',
    ],
  });
});

test('a privacy option that makes no sense is off', () => {
  expect(parseSettings({ '@panelog-record-prompts': 'never' })).toMatchObject({
    recordPrompts: false,
    problems: [expect.stringContaining('"never"')],
  });
});
