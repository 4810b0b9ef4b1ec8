export interface Finding {
  check: string;
  /** A `warning` is worth knowing; a `problem` keeps panelog from working. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  /** What to do about it. */
  fix?: string;
}

export function ok(check: string, detail: string): Finding {
  return { check, status: 'ok', detail };
}

export function warning(check: string, detail: string, fix: string): Finding {
  return { check, status: 'warning', detail, fix };
}

export function problem(check: string, detail: string, fix: string): Finding {
  return { check, status: 'problem', detail, fix };
}
