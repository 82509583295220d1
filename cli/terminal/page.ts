/**
 * A titled page of tables, as plain text or as Markdown.
 *
 * @module
 */
import { columns } from "./columns.ts";
import { printable } from "../../engine/base/printable.ts";

type Cell = string | number;

export interface Page {
  title: string;
  lead: string;
  /** Each table starts with its header, and is left out if that is all it has. */
  tables: Record<string, Cell[][]>;
}

/** A header, and a row for each item, from what each column shows of one. */
export function tableOf<T>(items: T[], cells: Record<string, (item: T) => Cell>): Cell[][] {
  return [Object.keys(cells), ...items.map((item) => Object.values(cells).map((cell) => cell(item)))];
}

export function toPlainText(page: Page): string {
  const tables = filled(page).map(([name, rows]) => `${name}\n${columns(rows)}`);
  return [`${page.title}\n${page.lead}`, ...tables].join("\n\n");
}

export function toMarkdown(page: Page): string {
  const escape = (text: string): string =>
    printable(text).replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&#@~]/g, "\\$&");
  const line = (cells: string[]): string => `| ${cells.map(escape).join(" | ")} |`;
  const tables = filled(page).map(([name, [header, ...rows]]) =>
    [`### ${name}\n`, line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n")
  );
  return [`## ${escape(page.title)}`, escape(page.lead), ...tables].join("\n\n");
}

function filled({ tables }: Page): [string, string[][]][] {
  const kept = Object.entries(tables).filter(([, rows]) => rows.length > 1);
  return kept.map(([name, rows]) => [name, rows.map((row) => row.map(String))]);
}
