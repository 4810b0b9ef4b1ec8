import type { Pane } from '../../protocol/types.ts';
import type { ScreenSize, StyledLine } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { inset } from '../widgets/chrome.ts';

/** What to say in the room under the feed of a pane whose shell lacks the integration. It never displaces an event. */
export function shellInitHint({ lacks_shell_init: lack, closed }: Pane, { width, height }: ScreenSize): StyledLine[] {
  if (!lack || closed) return [];
  const advice = `This ${lack.shell} lacks shell-init, so its commands are guessed. "panelog shell-init ${lack.shell} --install" adds:`;
  const lines = inset([advice, lack.line].flatMap((text) => paragraph(text, width - 2, STYLE.faint)));
  return lines.length < height ? [...Array.from({ length: height - lines.length }, () => []), ...lines] : [];
}
