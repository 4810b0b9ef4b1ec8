import { html, nothing } from 'lit';
import { Lexer, type MarkedToken, type Token, type Tokens, walkTokens } from 'marked';
import { lexMarkdown } from '../../src/client/markdown.ts';
import { decodeEntities } from './entities.ts';
import { markEvery } from './marked-text.ts';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
/** Quotes and lists nest by recursion, which a long enough run of their marks would exhaust. */
const TOO_DEEP = /^(?: *(?:>|[-*+] |\d+[.)] )){30}/m;

/** Builds templates from the lexer's tokens, so no string is ever parsed as HTML. Images are links: nothing is fetched. */
export function markdown(source: string, match = '') {
  if (TOO_DEEP.test(source)) return html`<p class="verbatim">${source}</p>`;
  const tokens = lexMarkdown(source, { marked: { Lexer, walkTokens }, decode: decodeEntities });
  return html`<div class="markdown">${draw(tokens, match)}</div>`;
}

function draw(tokens: Token[], match: string): unknown[] {
  return tokens.map((token) => drawToken(token as MarkedToken, match));
}

function drawToken(token: MarkedToken, match: string): unknown {
  switch (token.type) {
    case 'paragraph':
      return html`<p>${draw(token.tokens, match)}</p>`;
    case 'heading':
      return html`<p class="heading">${draw(token.tokens, match)}</p>`;
    case 'blockquote':
      return html`<blockquote>${draw(token.tokens, match)}</blockquote>`;
    case 'code':
      return html`<pre>${markEvery(token.text, match)}</pre>`;
    case 'list':
      return drawList(token, match);
    case 'table':
      return drawTable(token, match);
    case 'hr':
      return html`<hr>`;
    case 'br':
      return html`<br>`;
    case 'strong':
      return html`<strong>${draw(token.tokens, match)}</strong>`;
    case 'em':
      return html`<em>${draw(token.tokens, match)}</em>`;
    case 'del':
      return html`<del>${draw(token.tokens, match)}</del>`;
    case 'codespan':
      return html`<code>${markEvery(token.text, match)}</code>`;
    case 'link':
      return drawLink(token.href, draw(token.tokens, match));
    case 'image':
      return drawLink(token.href, token.text ? draw(token.tokens, match) : token.href);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'text':
      return token.tokens ? draw(token.tokens, match) : markEvery(token.text, match);
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return nothing;
    default:
      return html`<span class="verbatim">${markEvery(token.raw, match)}</span>`;
  }
}

function drawLink(href: string, label: unknown) {
  if (!SAFE_LINK.test(href)) return label;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${label}</a>`;
}

function drawList({ items, ordered, start }: Tokens.List, match: string) {
  const children = items.map((item) => html`<li>${draw(item.tokens, match)}</li>`);
  return ordered ? html`<ol start=${start}>${children}</ol>` : html`<ul>${children}</ul>`;
}

function drawTable({ header, rows }: Tokens.Table, match: string) {
  const drawRow = (cells: Tokens.TableCell[]) =>
    html`<tr>${cells.map(({ tokens }) => html`<td>${draw(tokens, match)}</td>`)}</tr>`;
  return html`<table tabindex="0">
    <thead><tr>${header.map(({ tokens }) => html`<th>${draw(tokens, match)}</th>`)}</tr></thead>
    <tbody>${rows.map(drawRow)}</tbody>
  </table>`;
}
