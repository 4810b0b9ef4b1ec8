import { LISTING_COMMANDS, type Listing, parseListing, SERVER_SCRIPT } from './listing.ts';
import { runTmux, TmuxError } from './run.ts';

/** A server's identity, version and options, and on request its panes. */
export async function describeServer(socket: string, { withPanes = false } = {}): Promise<Listing> {
  const script = withPanes ? LISTING_COMMANDS.join('\n') : SERVER_SCRIPT;
  const listing = parseListing(await runTmux(socket, [['source-file', '-']], { input: `${script}\n` }));
  if (!listing) throw new TmuxError(`The tmux server at ${socket} gave no answer that panelog understands.`);
  return listing;
}
