import { type Dialect, fragments, newId, TOKENS } from './dialect.ts';

export const googleGenerate: Dialect = {
  path: /:(streamG|g)enerateContent/,

  read: (body, url) => ({
    messages: body.contents.flatMap(({ role, parts }) => parts.map((part) => toMessage(role, part))),
    hasTools: body.tools?.length > 0,
    wantsJson: false,
    streams: url.includes(':stream'),
  }),

  *stream({ text, call }) {
    for (const fragment of fragments(text)) yield { candidates: [candidate({ text: fragment })] };
    yield finish(call ? { functionCall: { id: newId('call'), name: call.name, args: call.input } } : { text: '' });
  },

  whole: (text) => finish({ text }),
};

function toMessage(role, { text = '', functionResponse }) {
  return functionResponse ? { role: 'tool', text: JSON.stringify(functionResponse.response) } : { role, text };
}

function candidate(part) {
  return { index: 0, content: { role: 'model', parts: [part] } };
}

function finish(part) {
  return {
    candidates: [{ ...candidate(part), finishReason: 'STOP' }],
    usageMetadata: {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.total,
    },
  };
}
