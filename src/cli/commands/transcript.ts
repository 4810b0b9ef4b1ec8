import { EditorError } from '../../editor/editor-error.ts';
import { OPERATION_NAMES } from '../../protocol/editor-reports.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { defineCommand, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';
import { print, printJson } from '../output.ts';
import { ACTIONS } from '../transcript/actions.ts';
import { OPTIONS, type Options } from '../transcript/settings.ts';
import { resolveTarget } from '../transcript/target.ts';

export default defineCommand({
  usage: 'ACTION TARGET [ENTRY...]',
  details: `TARGET is a file, a conversation id or a pane. Every edit keeps a backup. The actions:
  analyze   Show where bytes and context tokens go, and what each operation would save
  clean     Run ${OPERATION_NAMES.join(', ')}
  delete    Remove each ENTRY (a line number, a range such as 12-20, or a uuid)
  diagnose  List the faults that can stop a conversation from resuming
  repair    Mend them
  undo      Take back the last edit, keeping whatever was appended since`,
  options: OPTIONS,
  examples: [
    'panelog transcript analyze %3',
    'panelog transcript clean %3 --live',
    'panelog transcript clean chat.jsonl --only images,outputs --dry-run',
  ],
  async run({ args: [action = '', target = '', ...entries], options, socket }) {
    const perform = prepare(action.toLowerCase(), options, entries);
    try {
      const { report, text } = await perform(await resolveTarget(target, socket));
      if (options.json) printJson(report);
      else print(text);
    } catch (error) {
      const code = error instanceof EditorError ? error.code : 'failed';
      if (options.json) printJson({ error: { code, message: messageOf(error) } });
      throw error;
    }
  },
});

function prepare(name: string, options: Options, entries: string[]) {
  const names = Object.keys(ACTIONS);
  const action = names.includes(name) ? ACTIONS[name] : undefined;
  if (!action) throw new UsageError(`Unknown action "${name}".${didYouMean(name, names)}`);
  const accepted = [...action.flags, 'dry-run', 'json'];
  const stray = Object.keys(options).find((flag) => flag in OPTIONS && !accepted.includes(flag));
  if (stray) throw new UsageError(`${name} does not take --${stray}.`);
  if (name !== 'delete' && entries.length > 0) throw new UsageError(`Unexpected argument "${entries[0]}".`);
  return action.prepare(options, entries);
}
