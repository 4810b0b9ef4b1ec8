/** Whether an id can go on a command line and in a file's name as it is. */
export function isSafeId(id: unknown): id is string {
  return typeof id === 'string' && /^[A-Za-z\d][\w.-]{0,127}$/.test(id);
}
