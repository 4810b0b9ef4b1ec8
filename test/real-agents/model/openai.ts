import { type Dialect, fragments, newId, TOKENS, textOf } from './dialect.ts';

const ROLES = { user: 'user', assistant: 'model', tool: 'tool' };
const chatUsage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: TOKENS.total };

export const openaiChat: Dialect = {
  path: /\/chat\/completions$/,

  read: (body) => ({
    messages: body.messages.flatMap(toMessage),
    hasTools: body.tools?.length > 0,
    wantsJson: false,
    streams: Boolean(body.stream),
  }),

  *stream({ text, call }) {
    const id = newId('chatcmpl');
    const chunk = (delta, finish_reason = null) => completion(id, 'chat.completion.chunk', { delta, finish_reason });
    yield chunk({ role: 'assistant' });
    for (const content of fragments(text)) yield chunk({ content });
    if (call) {
      const invocation = { name: call.name, arguments: JSON.stringify(call.input) };
      yield chunk({ tool_calls: [{ index: 0, id: newId('call'), type: 'function', function: invocation }] });
    }
    yield { ...chunk({}, call ? 'tool_calls' : 'stop'), usage: chatUsage };
    yield '[DONE]';
  },

  whole(content) {
    const choice = { message: { role: 'assistant', content }, finish_reason: 'stop' };
    return { ...completion(newId('chatcmpl'), 'chat.completion', choice), usage: chatUsage };
  },
};

export const openaiResponses: Dialect = {
  path: /\/responses$/,

  read: (body) => ({
    messages: body.input.flatMap((item) =>
      item.type?.endsWith('_call_output') ? [{ role: 'tool', text: textOf(item.output) }] : toMessage(item),
    ),
    hasTools: true,
    wantsJson: Boolean(body.text?.format),
    streams: true,
  }),

  *stream({ text, call }) {
    const id = newId('resp');
    yield { type: 'response.created', response: { id } };
    if (text) {
      const item = {
        type: 'message',
        id: newId('msg'),
        role: 'assistant',
        phase: call ? 'commentary' : 'final_answer',
      };
      yield { type: 'response.output_item.added', item: { ...item, content: [] } };
      for (const delta of fragments(text)) yield { type: 'response.output_text.delta', item_id: item.id, delta };
      yield { type: 'response.output_item.done', item: { ...item, content: [{ type: 'output_text', text }] } };
    }
    if (call) yield { type: 'response.output_item.done', item: callItem(call) };
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.total };
    yield { type: 'response.completed', response: { id, usage } };
  },
};

function toMessage({ role, content }) {
  return role in ROLES ? [{ role: ROLES[role], text: textOf(content) }] : [];
}

function completion(id, object, choice) {
  return { id, object, created: Math.floor(Date.now() / 1000), model: 'scripted', choices: [{ index: 0, ...choice }] };
}

function callItem({ name, input }) {
  const call_id = newId('call');
  if (typeof input === 'string') return { type: 'custom_tool_call', call_id, name, input };
  return { type: 'function_call', call_id, name, arguments: JSON.stringify(input) };
}
