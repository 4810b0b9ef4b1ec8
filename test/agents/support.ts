import { agentNamed } from '../../src/agents/registry.ts';
import { sandbox } from '../support/sandbox.ts';
import { converse } from './stores/index.ts';

/** A conversation in a HOME of its own, with a reader on it. */
export function opened(agent, options) {
  const { home } = sandbox();
  const conversation = converse(agent, home, options);
  return { home, conversation, path: conversation.path, transcript: readerOf(conversation) };
}

export function readerOf(conversation) {
  return agentNamed(conversation.agent).store.read(conversation);
}

export function linesOf(entries) {
  return entries.map(({ kind, text }) => `${kind}: ${text}`);
}
