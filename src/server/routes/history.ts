import { type Context, Hono } from 'hono';
import * as v from 'valibot';
import { ArchiveFault } from '../../archive/faults.ts';
import { type HistoryFilter, parseFilter } from '../../archive/filter.ts';
import { parseCutoff } from '../../archive/times.ts';
import type { ArchiveStatus } from '../../protocol/history.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Archiver } from '../../watch/archiver.ts';
import { parsePaneId, type Watcher } from '../../watch/watcher.ts';
import { integerQuery, jsonBody } from '../input.ts';

const MAX_EVENTS = 1000;

const forgetSchema = v.union(
  [v.strictObject({ ref: v.string() }), v.strictObject({ before: v.string() })],
  'Give either "ref" or "before"',
);

export function historyRoutes(archiver: Archiver, watcher: Pick<Watcher, 'forgetter' | 'unwatched'>): Hono {
  const withheld = () => ({ server: archiver.server, ids: watcher.unwatched });
  return new Hono()
    .get('/history', async (context) =>
      context.json(
        await archiver.ask(
          'find',
          { ...filterIn(context, archiver.server), withheld: withheld() },
          context.req.raw.signal,
        ),
      ),
    )
    .get('/history/projects', async (context) => context.json(await archiver.ask('projects')))
    .get('/history/status', async (context) => context.json(await statusOf(archiver)))
    .get('/history/:ref', async (context) =>
      context.json(await archiver.ask('open', context.req.param('ref'), withheld())),
    )
    .get('/history/:ref/diff', async (context) =>
      context.json(await archiver.ask('diff', context.req.param('ref'), context.req.query('against'), withheld())),
    )
    .post('/history/flush', async (context) => {
      // Trying again could take longer than the caller waits.
      if (!archiver.fault) await archiver.flush();
      return context.json({ written: archiver.fault === null });
    })
    .post('/history/verify', async (context) => {
      await archiver.ask('verify');
      return context.json({ verified: true });
    })
    .post('/history/forget', async (context) => {
      const body = await jsonBody(context, forgetSchema);
      const events = await watcher.forgetter.forgetEvents(
        'ref' in body
          ? { type: 'event', ref: body.ref }
          : { type: 'before', time: parseCutoff(body.before, Date.now()) },
      );
      return context.json({ forgotten: true, events });
    });
}

function filterIn(context: Context, server: string): HistoryFilter {
  const { pane, failed, ...query } = context.req.query();
  if (failed !== undefined && !/^(|1|true|0|false)$/i.test(failed)) {
    throw new Refusal(400, 'bad_failed', '"failed" must be 1, true, 0 or false.');
  }
  const limit = integerQuery(context, 'limit', 1, MAX_EVENTS);
  const filter = parseFilter({ ...query, limit, failed: failed !== undefined && !/^(0|false)$/i.test(failed) });
  return { ...filter, pane: pane === undefined ? undefined : { id: parsePaneId(pane), server } };
}

async function statusOf(archiver: Archiver): Promise<ArchiveStatus> {
  const answer = await archiver
    .ask('status')
    .catch((error) => (error instanceof ArchiveFault ? error : Promise.reject(error)));
  const status = answer instanceof ArchiveFault ? { events: 0, bytes: 0, oldest: null } : answer;
  const fault = archiver.fault ?? (answer instanceof ArchiveFault ? answer : null);
  return { ...status, ...(fault && { fault: { message: fault.message, fix: fault.fix } }) };
}
