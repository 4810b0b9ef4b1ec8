import { bold, cyan, dim, green, red, yellow } from './paint.ts';
import type { Beat } from './stories.ts';

export const CHOICES = ['Yes', 'Yes, and don’t ask again', 'No'];

export interface DemoScreen {
  beats: Beat[];
  isWorking: boolean;
  draft: string;
  asking: { command: string; selected: number } | null;
}

/** One whole frame in the manner of Claude Code, with the cursor left in the input box. */
export function frameOf({ beats, isWorking, draft, asking }: DemoScreen, width: number, height: number): string {
  const rule = dim('─'.repeat(width));
  const footer = asking
    ? dialogRows(asking, rule)
    : [
        isWorking ? yellow('✻ Working…') : '',
        '',
        rule,
        `❯ ${draft.slice(3 - width)}\x1b7`,
        rule,
        dim(`  ⏸ manual mode on · ${isWorking ? 'esc to interrupt' : '? for shortcuts'}`),
      ];
  const banner = [dim(' A scripted stand-in for a coding agent. Nothing here is run.'), ''];
  const story = [...banner, ...beats.flatMap((beat) => [...beatRows(beat), ''])];
  const room = Math.max(1, height - footer.length);
  const rows = [...story.slice(-room), ...Array(Math.max(0, room - story.length)).fill(''), ...footer];
  return `\x1b[H${rows.map((row) => `\x1b[2K${row}`).join('\r\n')}${asking ? '' : '\x1b8'}`;
}

function dialogRows({ command, selected }: NonNullable<DemoScreen['asking']>, rule: string): string[] {
  const options = CHOICES.map((label, index) =>
    index === selected ? cyan(` ❯ ${index + 1}. ${label}`) : `   ${index + 1}. ${label}`,
  );
  const hint = dim(' tab to amend · esc to cancel');
  return [rule, bold(' Bash command'), '', ` ${command}`, '', ' Do you want to proceed?', ...options, '', hint];
}

function beatRows(beat: Beat): string[] {
  switch (beat.type) {
    case 'prompt':
      return [bold(`❯ ${beat.text}`)];
    case 'reply':
      return hang('● ', beat.text.replaceAll('`', '').split('\n'));
    case 'read':
      return [dim('  Read 1 file')];
    case 'edit':
      return [`${green('●')} ${bold('Update')}(${beat.path})`, ...hang('  ⎿  ', beat.diff.map(paintDiffLine))];
    case 'run': {
      const mark = beat.exitCode ? red('●') : green('●');
      return [`${mark} ${bold('Bash')}(${beat.command})`, ...hang('  ⎿  ', beat.output.split('\n').map(dim))];
    }
  }
}

function paintDiffLine(line: string): string {
  if (line.startsWith('+')) return green(line);
  return line.startsWith('-') ? red(line) : line;
}

function hang(mark: string, rows: string[]): string[] {
  return rows.map((row, index) => (index === 0 ? mark : ' '.repeat(mark.length)) + row);
}
