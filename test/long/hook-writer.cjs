// Runs the hook's bundle once for each message, with that message as its stdin. It spares a thousand starts of Node.
const { closeSync, openSync, writeFileSync } = require('node:fs');

const bundle = process.argv[2];
const input = `payload-${process.pid}`;

process.on('message', (payload) => {
  writeFileSync(input, payload);
  // The next file to be opened gets the lowest free descriptor.
  closeSync(0);
  openSync(input);
  delete require.cache[bundle];
  require(bundle);
  process.send('done');
});
