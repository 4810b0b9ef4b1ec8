import type { MarkedToken, Token } from 'marked';
import { plainText } from '../text/text.ts';

/** The libraries are handed in, since the popup loads them only when it first needs them. */
interface MarkdownLibraries {
  marked: Pick<typeof import('marked'), 'Lexer' | 'walkTokens'>;
  decode(text: string): string;
}

/** Tokens whose text is fit to show as it is. The lexer leaves entities for an HTML parser, which never sees them. */
export function lexMarkdown(source: string, { marked, decode }: MarkdownLibraries): Token[] {
  const tokens = marked.Lexer.lex(plainText(source), { gfm: true, breaks: true });
  const literal = new Set<Token>();
  const decoded = (text: string) => plainText(decode(text));
  marked.walkTokens(tokens, (any) => {
    const token = any as MarkedToken;
    if (token.type === 'link' && token.autolink) for (const label of token.tokens) literal.add(label);
    else if (token.type === 'link' || token.type === 'image') token.href = decoded(token.href);
    else if (token.type === 'text' && !token.tokens && !literal.has(token)) token.text = decoded(token.raw);
  });
  return tokens;
}
