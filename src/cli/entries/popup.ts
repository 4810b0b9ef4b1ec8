import { launchPopup } from '../popup/launch.ts';

// What the key bindings run: popup.cjs -S SOCKET [--overview] PANE_ID
const [, socket = '', ...rest] = process.argv.slice(2);
launchPopup(socket, rest.includes('--overview') ? undefined : rest[0]);
