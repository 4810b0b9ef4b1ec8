/** A path as typed, with a leading `~` made the home folder. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}
