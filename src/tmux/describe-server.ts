import { type Listing, parseListing, SERVER_SCRIPT } from './listing.ts';
import { runTmux, TmuxError } from './run.ts';

/** A server's identity, version and options, without its panes. */
export async function describeServer(socket: string): Promise<Listing> {
  const listing = parseListing(await runTmux(socket, [['source-file', '-']], { input: `${SERVER_SCRIPT}\n` }));
  if (!listing) throw new TmuxError(`The tmux server at ${socket} gave no answer that panelog understands.`);
  return listing;
}
