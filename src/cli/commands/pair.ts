import { renderUnicodeCompact } from 'uqr';
import { pageAddress } from '../../text/page-address.ts';
import { globalOption } from '../../tmux/options.ts';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { print, warn } from '../output.ts';

/** From the fixed part of the palette: a theme's own colours could invert the code or wash it out. */
const WHITE_ON_BLACK = '38;5;231;48;5;16';
const QUIET_ZONE = 3;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

export default defineCommand({
  details: 'The link is @panelog-url followed by the token, so whoever sees it can read your panes.',
  examples: ['tmux set -g @panelog-url https://box.example.ts.net && panelog pair'],
  async run({ socket }) {
    const { url, token } = await connect(socket);
    const tunnel = (await globalOption(socket, '@panelog-url')).trim();
    const link = pageAddress(tunnel || url);
    if (!link) throw new Error(`@panelog-url must be an http or https address, not "${tunnel}".`);
    link.hash = `token=${token}`;

    const rows = renderUnicodeCompact(link.href, { border: QUIET_ZONE }).split('\n');
    for (const text of rows) print({ text, sgr: WHITE_ON_BLACK });
    print(`\n${link.href}`);
    if (LOOPBACK.test(link.hostname)) {
      warn("\nThis address works only on this machine. For a phone, set @panelog-url to your tunnel's.");
    }
  },
});
