import { expect, test } from 'vitest';
import { typedText } from '../../src/text/typed-text.ts';

test.each([
  '# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\nFix it\n',
  '# Context from my IDE setup:\r\n\r\n## Active selection:\r\n## My request for Codex:\r\n## My request for Codex:\r\nFix it',
  '\n# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n## My request:\nFix it',
  '<in-app-browser-context source="ambient">\nA page\n</in-app-browser-context>\n# In app browser:\n## My request:\nFix it',
  '<ide_opened_file>The user opened a.ts</ide_opened_file><ide_selection>x</ide_selection> Fix it',
  '<system_instruction>\nYou are working inside an app.\n</system_instruction>\n\nFix it',
  'Fix it\n<system-reminder>One</system-reminder><context ref="file:///a.ts">\nTwo\n</context>',
  'Fix it\n\n<editor_selection path="a.md" lines="3-4">\nx\n</editor_selection>',
  '<memory_context>\n<memory>Likes tea</memory>\n</memory_context>\nFix it',
  '<injected-context source="plugin">\nA rule\n</injected-context>\n\nFix it',
  'Fix it\n<environment_details>\nOpen tabs: a.ts\n</environment_details>',
  '<user_query>\nFix it\n</user_query>',
  '<timestamp>Tuesday, 1:11 PM</timestamp>\r\n<attached_files>\na.ts\n</attached_files>\n<user_query>Fix it</user_query>',
  '<user_query>Fix it</user_query>\n<system_reminder>Be brief</system_reminder>',
  'Fix it\n\n<current_note>\na.md\n</current_note>\n\n<context_files>\nb.md\n</context_files>',
  '<session-start-hook>A rule</session-start-hook>\n<attached_files>a.ts</attached_files>\nFix it',
  '<ide_opened_file path="a.ts"/>\nFix it',
  '# AGENTS.md instructions for /srv/shop\r\n\r\n<INSTRUCTIONS>\r\nA rule\r\n</INSTRUCTIONS>\r\nFix it',
  '<terminal name="zsh">ls</terminal>\nFix it',
  "Here is the user's editor context as a JSON object. This is for your information only.\n```json\n{}\n```\nFix it",
])('context is taken off %j', (message) => {
  expect(typedText(message)).toBe('Fix it');
});

test.each([
  '<div>Why is this red?</div>',
  '<context>The shop</context>\nFix it',
  '<system-reminder> is a tag that I keep seeing',
  'What does <system-reminder>this</system-reminder>',
  'Explain:\n```\n<ide_selection>x</ide_selection>\n```',
  'Why does it write\n## My request for Codex:\nbefore each prompt?',
  'Why does it send <user_query>this</user_query>',
  '<b>Why</b> does it send <user_query>this</user_query>',
  '<user_query>this</user_query> is what it sends',
  '# AGENTS.md instructions are ignored\nWhy?',
  '# Plan:\nFix it',
])('%j is all the person’s', (message) => {
  expect(typedText(message)).toBe(message);
});

test('context alone leaves nothing, and a file sent without words is still a prompt', () => {
  expect(typedText('<environment_context>\n</environment_context>')).toBe('');
  expect(typedText('# Files mentioned by the user:\n\n## a.png\n\n## My request for Codex:\n')).toBe('[Attachment]');
});
