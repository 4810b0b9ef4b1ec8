import type { AgentPanes } from '../../pane/agent/panes.ts';
import type { ProbeResponse } from '../../protocol/responses.ts';
import type { LogEvent } from '../../protocol/types.ts';
import { plural } from '../../text/text.ts';
import { type ActionOutcome, type PaneKeyboard, unsafe } from '../pane-keyboard.ts';
import { findForeground } from './foreground.ts';
import type { ProbedPane, Recipe } from './recipe.ts';
import { less } from './recipes/less.ts';
import { nodeRepl, pythonRepl } from './recipes/repl.ts';
import { rewind } from './recipes/rewind.ts';
import { wheel } from './recipes/wheel.ts';
import { recordFindings } from './record.ts';
import { type ProbeReport, ProbeRun } from './run.ts';

/** The wheel finds whole prompts and replies, so it goes before Rewind, which finds first lines from further back. */
const RECIPES = [wheel, rewind, less, pythonRepl, nodeRepl];

/** Runs every recipe that suits the pane and is safe there. */
export async function probe(keyboard: PaneKeyboard, agents: AgentPanes): Promise<ActionOutcome<ProbeResponse>> {
  const events: LogEvent[] = [];
  const sentences: string[] = [];
  const obstacles: string[] = [];
  let restored = true;

  let scene = await inspect(keyboard);
  const suitable = RECIPES.filter((recipe) => recipe.suits(scene.subject));
  for (const recipe of suitable) {
    if (keyboard.hasSent) scene = await inspect(keyboard);
    const unmet = await firstObstacle(recipe, scene.subject);
    if (unmet) {
      obstacles.push(unmet);
      continue;
    }
    const report = await keyboard.pane.suspend(() =>
      new ProbeRun(keyboard, recipe, scene.inputState, scene.subject).run(),
    );
    events.push(...(await recordFindings(keyboard.pane, report.findings, agents)));
    sentences.push(describe(recipe, report));
    restored = report.failure === null;
    if (!restored) break;
  }

  if (sentences.length === 0) throw unsafe(`Nothing was sent: ${obstacles[0] ?? whyNoneSuits(scene.subject)}.`);
  const found = plural(events.length, 'new event');
  const message = [...sentences, `Found ${found}.`, ...(restored ? ['The pane is as it was.'] : [])].join(' ');
  return { result: { events, restored, message }, notice: message };
}

async function inspect(keyboard: PaneKeyboard) {
  const inputState = await keyboard.checkWayIsClear();
  const foreground = await findForeground(inputState);
  await keyboard.pane.refresh();
  const { status } = keyboard.pane.record;
  return {
    inputState,
    subject: { status, foreground, takesMouse: inputState.takesMouse, screen: await keyboard.capture() },
  };
}

async function firstObstacle({ preconditions }: Recipe, subject: ProbedPane): Promise<string | null> {
  for (const { holds, otherwise } of preconditions) if (!(await holds(subject))) return otherwise;
  return null;
}

function describe({ reads }: Recipe, { cutShort, unread, failure }: ProbeReport): string {
  if (failure) return `Stopped reading ${reads}. The pane may NOT be as it was: look at it before you type. ${failure}`;
  const limits = [cutShort && `until ${cutShort}`, unread && `without ${unread}`].filter(Boolean);
  return limits.length > 0 ? `Read part of ${reads}, ${limits.join(', ')}.` : `Read ${reads}.`;
}

function whyNoneSuits({ status }: ProbedPane): string {
  if (status.conversation) return "this agent's transcript already gives its history, through load earlier";
  return 'a probe can read a full-screen coding agent, less, or a Python or Node REPL, and this pane runs none of them';
}
