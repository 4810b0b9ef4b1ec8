export interface CheckResult {
  check: string;
  /** A `warning` is worth knowing; a `problem` keeps panelog from working. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  /** What to do about it. */
  fix?: string;
}

export function ok(check: string, detail: string): CheckResult {
  return { check, status: 'ok', detail };
}

export function warning(check: string, detail: string, fix: string): CheckResult {
  return { check, status: 'warning', detail, fix };
}

export function problem(check: string, detail: string, fix: string): CheckResult {
  return { check, status: 'problem', detail, fix };
}
