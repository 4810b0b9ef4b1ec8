import { type Dialect, fragments, newId, TOKENS, textOf } from './dialect.ts';

const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };

export const anthropicMessages: Dialect = {
  path: /\/v1\/messages(\?|$)/,

  read: (body) => ({
    messages: body.messages.flatMap(splitMessage),
    hasTools: body.tools?.length > 0,
    wantsJson: Boolean(body.output_config?.format),
    streams: Boolean(body.stream),
  }),

  *stream({ text, call }) {
    yield { type: 'message_start', message: message([], null) };
    if (text) {
      const deltas = fragments(text).map((fragment) => ({ type: 'text_delta', text: fragment }));
      yield* block(0, { type: 'text', text: '' }, deltas);
    }
    if (call) {
      const delta = { type: 'input_json_delta', partial_json: JSON.stringify(call.input) };
      yield* block(text ? 1 : 0, { type: 'tool_use', id: newId('toolu'), name: call.name, input: {} }, [delta]);
    }
    yield { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage };
    yield { type: 'message_stop' };
  },

  whole: (text) => message([{ type: 'text', text }], 'end_turn'),
};

function splitMessage({ role, content }) {
  if (role === 'system') return [];
  if (role === 'assistant') return [{ role: 'model', text: textOf(content) }];
  if (typeof content === 'string') return [{ role, text: content }];
  return content.map((part) =>
    part.type === 'tool_result' ? { role: 'tool', text: textOf(part.content) } : { role, text: part.text ?? '' },
  );
}

function message(content, stop_reason) {
  return { id: newId('msg'), type: 'message', role: 'assistant', model: 'scripted', content, stop_reason, usage };
}

function* block(index, content_block, deltas) {
  yield { type: 'content_block_start', index, content_block };
  for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
  yield { type: 'content_block_stop', index };
}
