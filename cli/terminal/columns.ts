import { printable } from "../../engine/base/printable.ts";

/** Lines up rows of cells, which may hold users' text. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell.replace(/\s+/g, " "))));
  const widths = cells[0].map((_, column) =>
    cells.reduce((max, row) => Math.max(max, row[column].length), 0)
  );
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join("  "));
  return lines.map((line) => line.trimEnd()).join("\n");
}
