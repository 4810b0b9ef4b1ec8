import type { Addressed } from '../protocol/responses.ts';
import type { Question } from '../protocol/types.ts';
import { plainText } from '../text/text.ts';

const INCOMPLETE = 'Part of this request is out of sight. Read the rest in the terminal before you allow it.';

interface QuestionWording {
  asked: string;
  /** The command, diff or explanation, in full. */
  about: string;
  /** To stand above the options. */
  warning: string;
}

export function wordingOf({ text, detail, incomplete }: Question): QuestionWording {
  const [asked = '', ...about] = plainText(text).split('\n');
  return { asked, about: detail ? plainText(detail) : about.join('\n'), warning: incomplete ? INCOMPLETE : '' };
}

/** What the field for text says while it is empty. */
export function invitationFor(question: Question | null): string {
  if (!question) return 'Type into the pane';
  if (question.words === 'none') return 'This menu takes no text';
  return question.words === 'refusal' ? 'Say no, and tell it why' : 'Type an answer';
}

export function addressOf(questionId: string | null): Addressed {
  return questionId === null ? { no_question: true } : { question: questionId };
}
