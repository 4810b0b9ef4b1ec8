/**
 * What a line says of a whole run, as the last lines of test runners, compilers and watchers do. After `crashed` the
 * program under a watcher is gone, so any later output means that it is back. `failed` stands until a run passes.
 */
export type Closing = 'passed' | 'failed' | 'crashed';

const LOOK_AT = 300;

/** The time or name that a watcher or process manager puts before each line, and the frame around a summary. */
const LEAD =
  /^(?:\[[^\]]{1,30}\] ?|[\w.-]{1,30} +\| |\d\d?:\d\d:\d\d(?: [AP]M)? (?:- )?|[\s=#ℹ✓✔✗✖✘]+(?![\s=#ℹ✓✔✗✖✘])){0,8}/u;
/** `Tests: 1 failed, 2 passed`, `3 examples, 0 failures`, `test result: ok. 4 passed; 0 failed`. */
const TALLY =
  /^(?:(?:Tests?(?: Files| Suites| run)?|Errors|Specs|Found|Summary|Executed|test result: \w+\.|(?:Passed|Failed)! +- Failed):? +)?(?:\[[ \d.]+s\] )?\d+(?:,| (?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|problems?|examples?|specs?|scenarios?|runs?|(?:doc)?tests?)(?:$|[,;.]| [|(]| in | run:))/;
const BAD_COUNT = /\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b|\b(?:Failures|Errors|Failed): +[1-9]/;
const GOOD_COUNT = /\b[1-9]\d* pass(?:ed|ing)?\b|\b0 (?:fail(?:ed|ures?)?|errors)\b|\b(?:Failures|Failed): +0\b/;

const CRASHED = [
  /^(?:app crashed|Failed running |Node\.js v\d[\d.]+$|Process (?:Spawn)?Process-\d+:|Process failed\. Restarting)/,
  /^(?:Exception in thread django-main-thread|Application startup failed|failed to build, error)/,
  /\[(?:Finished running\. Exit status:|Command (?:exited with|killed by)) (?!0)|\b[Pp]rocess exit(?:ed)? with code:? [1-9]/,
];
const FAILED = [
  /^(?:fail [1-9]\d*$|FAIL$|FAILED \(|FAILURES!|BUILD FAIL|Build failed|Failed to compile|(?:FAIL +)?Tests failed)/,
  /\bcompiled with \d+ errors?\b|^error: (?:could not compile|test failed)/,
];
const PASSED = [
  /^(?:fail 0$|PASS$|OK(?: \(.*\))?$|ok +\S+\s+(?:[\d.]+s|\(cached\))|BUILD SUCCESS|Build succeeded|All (?:tests|checks) (?:passed|successful))/,
  /^(?:PASS +Waiting for|100% tests passed|Result: PASS|Finished .*target\(s\)|Successfully (?:built|installed|compiled))/,
  /\b[Cc]ompiled successfully|^built in \d|\[Finished running\. Exit status: 0\]/,
];

export function closingOf(line: string): Closing | null {
  const whole = line.slice(0, LOOK_AT);
  const text = whole.replace(LEAD, '');
  const says = (patterns: RegExp[]): boolean => patterns.some((pattern) => pattern.test(text) || pattern.test(whole));
  if (TALLY.test(text)) {
    if (BAD_COUNT.test(text)) return 'failed';
    return GOOD_COUNT.test(text) ? 'passed' : null;
  }
  if (says(CRASHED)) return 'crashed';
  if (says(FAILED)) return 'failed';
  return says(PASSED) ? 'passed' : null;
}
