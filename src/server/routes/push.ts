import { Hono } from 'hono';
import * as v from 'valibot';
import { type Subscribers, subscriptionSchema } from '../../notify/subscribers.ts';
import type { Vapid } from '../../notify/vapid.ts';
import type { PushKeyResponse } from '../../protocol/responses.ts';
import { jsonBody } from '../input.ts';

export function pushRoutes(vapid: Vapid, subscribers: Subscribers): Hono {
  return new Hono()
    .get('/push', async (context) => context.json({ public_key: await vapid.publicKey() } satisfies PushKeyResponse))
    .post('/push/subscribe', async (context) => {
      await subscribers.add(await jsonBody(context, subscriptionSchema));
      return context.json({ subscribed: true });
    })
    .post('/push/unsubscribe', async (context) => {
      const { endpoint } = await jsonBody(context, v.object({ endpoint: v.string() }));
      await subscribers.remove(endpoint);
      return context.json({ subscribed: false });
    });
}
