import { decodeHTMLStrict } from 'entities/decode';
import * as marked from 'marked';
import { expect, test } from 'vitest';
import { lexMarkdown } from '../../src/client/markdown.ts';
import { decodeCommonEntities } from '../../src/text/entities.ts';

const textOf = (token) => (token.tokens ? token.tokens.map(textOf).join('') : token.text);

test.each([
  ['a &amp; b &lt;c&gt; &copy; &#39;', "a & b <c> © '"],
  ['**&amp;** [&lt;](https://example.com)', '& <'],
  ['&amp;amp; &#x26;lt;', '&amp; &lt;'],
  ['`&amp;` \\&amp;', '&amp; &amp;'],
  ['<https://example.com/?a&amp;b>', 'https://example.com/?a&amp;b'],
  ['AT&T &copy 2026', 'AT&T &copy 2026'],
  ['a&#x202e;b&#27;[31mc', 'abc'],
])('%s reads as %s', (source, text) => {
  expect(lexMarkdown(source, { marked, decode: decodeHTMLStrict }).map(textOf).join('')).toBe(text);
});

test('a glimpse has the common entities decoded, once, outside code', () => {
  expect(decodeCommonEntities('&lt;a&gt; &amp;amp; &#39;&#x41; `&amp;` &#9999999;')).toBe(
    "<a> &amp; 'A `&amp;` &#9999999;",
  );
});
