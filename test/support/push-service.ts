import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A push service on loopback, and the browser behind it. It takes every message unless `refuse` has said otherwise. */
export async function startPushService(secrets = null) {
  const browser = createECDH('prime256v1');
  if (secrets) browser.setPrivateKey(secrets.key, 'base64url');
  else browser.generateKeys();
  const auth = secrets ? Buffer.from(secrets.auth, 'base64url') : randomBytes(16);
  const received = [];
  const refusals = new Map();

  const server = createServer(async (request, response) => {
    const message = JSON.parse(decrypt(await buffer(request), browser, auth));
    const { authorization, topic } = request.headers;
    received.push({ path: request.url, at: Date.now(), topic, message, ...readVapid(authorization) });
    const { status = 201, headers, body, heldUntil } = refusals.get(request.url)?.shift() ?? {};
    await heldUntil;
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    received,
    /** With these, another service stands for the same browser. */
    secrets: { key: browser.getPrivateKey('base64url'), auth: auth.toString('base64url') },
    /** Queues replies for a path, each `{status, headers, body, heldUntil}`. */
    refuse: (path, ...replies) => refusals.set(path, replies),
    subscription: (path) => ({
      endpoint: `http://127.0.0.1:${server.address().port}${path}`,
      expirationTime: null,
      keys: { p256dh: browser.getPublicKey('base64url'), auth: auth.toString('base64url') },
    }),
    close: () => server.close().closeAllConnections(),
  };
}

/** RFC 8291, over the single record of RFC 8188. */
function decrypt(body, browser, auth) {
  const salt = body.subarray(0, 16);
  const senderKey = body.subarray(21, 21 + body[20]);
  const record = body.subarray(21 + body[20]);
  const derive = (secret, withSalt, info, length) => Buffer.from(hkdfSync('sha256', secret, withSalt, info, length));

  const info = Buffer.concat([Buffer.from('WebPush: info\0'), browser.getPublicKey(), senderKey]);
  const secret = derive(browser.computeSecret(senderKey), auth, info, 32);
  const key = derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16);
  const decipher = createDecipheriv('aes-128-gcm', key, derive(secret, salt, 'Content-Encoding: nonce\0', 12));
  decipher.setAuthTag(record.subarray(-16));
  const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/** A VAPID header (RFC 8292). `signer` is its public key, or null if that key did not sign its token. */
function readVapid(authorization) {
  const [, signed, signature, publicKey] = /^vapid t=(.+)\.(.+), ?k=(.+)$/.exec(authorization);
  const point = Buffer.from(publicKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const proof = Buffer.from(signature, 'base64url');
  const isSigned = verify('sha256', Buffer.from(signed), { key, dsaEncoding: 'ieee-p1363' }, proof);
  const claims = JSON.parse(Buffer.from(signed.split('.')[1], 'base64url'));
  return { signer: isSigned ? publicKey : null, token: `${signed}.${signature}`, claims };
}
