/**
 * Rows as a Markdown table, with a column for each key.
 * @param {Record<string, unknown>[]} rows
 */
export function markdown(rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const lines = [headings, ...rows.map((row) => headings.map((heading) => String(row[heading] ?? "–")))];
  const widths = headings.map((_, at) => Math.max(3, ...lines.map((cells) => cells[at]?.length ?? 0)));
  const rules = widths.map((width) => "-".repeat(width));
  return lines
    .toSpliced(1, 0, rules)
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |\n`)
    .join("");
}
