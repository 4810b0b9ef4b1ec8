import { PaneStore } from '../../src/log/pane-store.ts';

/** A pane's record with no tmux behind it, and short ways to play out what happens in it. */
export function recordedPane(store = new PaneStore(), pane_id = '%1') {
  const location = { pane_id, session: 'work', window_index: 2, window_name: 'api', title: '', cwd: '/' };
  const record = store.add(location, 300, Date.now());
  const log = (kind, text, extra = {}) =>
    record.log.append({ ts: Date.now(), kind, text, source: 'screen', historical: false, ...extra });
  const become = (activity, status = {}) =>
    record.setStatus({ ...record.status, activity, question: null, failure: undefined, ...status }, Date.now());
  const ask = (text, extra = {}) =>
    become('waiting', { question: { id: log('question', text, extra).id, text, options: [] } });
  const crash = (text) => become('running', { failure: { event_id: log('error', text).id, news_seq: record.log.seq } });
  return { record, seenAt: null, log, become, ask, crash };
}
