/** Lines up rows of cells. `alignment` has an `l` or an `r` for each column. */
export function columns(alignment: string, rows: string[][]): string[] {
  const widths = [...alignment].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number) =>
    alignment[column] === 'r' ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

/** Without `Intl`, whose first use takes longer than cleaning a small file. */
export function grouped(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}
