import { client } from '../base/connection.ts';

const isSupported = () => 'serviceWorker' in navigator && 'PushManager' in window;

export async function subscribeToPush(): Promise<void> {
  if (!isSupported()) {
    throw new Error('Notifications need HTTPS. On an iPhone, first add this page to the home screen.');
  }
  // Safari asks only while the tap is still being handled, so nothing may be awaited before this.
  if ((await Notification.requestPermission()) !== 'granted') {
    throw new Error('Notifications are blocked for this site in the browser’s settings.');
  }
  await register();
}

export async function unsubscribeFromPush(): Promise<void> {
  const subscription = await currentSubscription();
  if (!subscription) return;
  await subscription.unsubscribe();
  await client.api.unsubscribeFromPush(subscription.endpoint);
}

/** Gives whether notifications are on. The daemon may have lost the subscription or its keys, so it is sent again. */
export async function renewPush(): Promise<boolean> {
  if (!isSupported() || !(await currentSubscription())) return false;
  await register().catch(() => {});
  return true;
}

async function currentSubscription(): Promise<PushSubscription | null> {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription() ?? null;
}

async function register(): Promise<void> {
  if (!(await navigator.serviceWorker.getRegistration())) {
    throw new Error('This browser has not let the app install itself.');
  }
  const [{ pushManager }, { public_key }] = await Promise.all([navigator.serviceWorker.ready, client.api.pushKey()]);
  const subscribe = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key });
  const subscription = await subscribe().catch(async (error: Error) => {
    const isForOtherKey = error.name === 'InvalidStateError';
    if (!isForOtherKey) throw error;
    await (await pushManager.getSubscription())?.unsubscribe();
    return subscribe();
  });
  await client.api.subscribeToPush(subscription.toJSON());
}

export async function closeNotificationOf(paneId: string): Promise<void> {
  const shown = await (await navigator.serviceWorker?.getRegistration())?.getNotifications();
  for (const notification of shown ?? []) if (notification.data === paneId) notification.close();
}
