export type ToolFamily = 'read' | 'write' | 'shell' | 'search' | 'other';

const NAMES: [ToolFamily, string[]][] = [
  ['read', ['Read', 'View', 'read_file', 'ReadFile']],
  ['write', ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'write_file', 'edit_file', 'WriteFile']],
  ['shell', ['Bash', 'bash', 'execute_command', 'run_command']],
  ['search', ['Grep', 'Glob', 'grep', 'glob', 'search']],
];

const FAMILIES = new Map(NAMES.flatMap(([family, names]) => names.map((name) => [name, family])));

export function familyOf(tool: string): ToolFamily {
  return FAMILIES.get(tool) ?? 'other';
}
