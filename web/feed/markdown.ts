import { html, nothing } from 'lit';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
/** Quotes and lists nest by recursion, which a long enough run of their marks would exhaust. */
const TOO_DEEP = /^(?: *(?:>|[-*+] |\d+[.)] )){30}/m;

/** Builds templates from the lexer's tokens, so no string is ever parsed as HTML. Images are links: nothing is fetched. */
export function markdown(source: string) {
  if (TOO_DEEP.test(source)) return html`<p class="verbatim">${source}</p>`;
  return html`<div class="markdown">${draw(Lexer.lex(source, { gfm: true, breaks: true }))}</div>`;
}

function draw(tokens: Token[]): unknown[] {
  return tokens.map((token) => drawToken(token as MarkedToken));
}

function drawToken(token: MarkedToken): unknown {
  switch (token.type) {
    case 'paragraph':
      return html`<p>${draw(token.tokens)}</p>`;
    case 'heading':
      return html`<p class="heading">${draw(token.tokens)}</p>`;
    case 'blockquote':
      return html`<blockquote>${draw(token.tokens)}</blockquote>`;
    case 'code':
      return html`<pre>${token.text}</pre>`;
    case 'list':
      return drawList(token);
    case 'table':
      return drawTable(token);
    case 'hr':
      return html`<hr>`;
    case 'br':
      return html`<br>`;
    case 'strong':
      return html`<strong>${draw(token.tokens)}</strong>`;
    case 'em':
      return html`<em>${draw(token.tokens)}</em>`;
    case 'del':
      return html`<del>${draw(token.tokens)}</del>`;
    case 'codespan':
      return html`<code>${token.text}</code>`;
    case 'link':
      return drawLink(token.href, draw(token.tokens));
    case 'image':
      return drawLink(token.href, token.text || token.href);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'text':
      return token.tokens ? draw(token.tokens) : token.text;
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return nothing;
    default:
      return html`<span class="verbatim">${token.raw}</span>`;
  }
}

function drawLink(href: string, label: unknown) {
  if (!SAFE_LINK.test(href)) return label;
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${label}</a>`;
}

function drawList({ items, ordered, start }: Tokens.List) {
  const children = items.map((item) => html`<li>${draw(item.tokens)}</li>`);
  return ordered ? html`<ol start=${start}>${children}</ol>` : html`<ul>${children}</ul>`;
}

function drawTable({ header, rows }: Tokens.Table) {
  const drawRow = (cells: Tokens.TableCell[]) =>
    html`<tr>${cells.map(({ tokens }) => html`<td>${draw(tokens)}</td>`)}</tr>`;
  return html`<table tabindex="0">
    <thead><tr>${header.map(({ tokens }) => html`<th>${draw(tokens)}</th>`)}</tr></thead>
    <tbody>${rows.map(drawRow)}</tbody>
  </table>`;
}
