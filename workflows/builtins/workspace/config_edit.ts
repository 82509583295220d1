// Puts a repository's commands into the config's text, keeping its comments, BOM and line endings.
import { type Document, isMap, isScalar, parseDocument, stringify } from "yaml";
import { CONFIG_FILE, MaestroError, normalizeText, styledLike } from "../../../engine/pack.ts";

const STYLE = { lineWidth: 0, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" } as const;

/** @throws {MaestroError} If the config uses one of the keys for something else. */
export function withCommands(saved: string, repo: string, commands: Record<string, string>): string {
  return styledLike(saved, edit(normalizeText(saved), repo, commands));
}

function edit(text: string, repo: string, commands: Record<string, string>): string {
  // Read as text alone, so that a value such as 3.10 is written back as it was typed.
  const document = parseDocument(text, { schema: "failsafe" });
  const listed = document.has("commands");
  const parent = listed ? document.get("commands", true) : document.contents;
  const added = stringify(listed ? { [repo]: commands } : { commands: { [repo]: commands } }, STYLE);
  if (parent === null) return endLine(text) + added;
  if (!isMap(parent) || parent.flow || (listed && parent.has(repo))) return rewrite(document, repo, commands);

  // The usual case only adds lines, and leaves every other byte alone.
  const [start, end] = parent.range!;
  const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  return endLine(text.slice(0, end)) + added.replace(/^(?=.)/gm, indent) + text.slice(end);
}

function endLine(text: string): string {
  return !text || text.endsWith("\n") ? text : `${text}\n`;
}

function rewrite(document: Document, repo: string, commands: Record<string, string>): string {
  for (const path of [[], ["commands"], ["commands", repo]]) {
    const node = document.getIn(path, true);
    if (isMap(node)) continue;
    if (node !== undefined && !(isScalar(node) && !node.value)) {
      const advice = "Rename or remove it";
      throw new MaestroError("setup", `"${path.join(".")}" in ${CONFIG_FILE} is not a mapping`, advice);
    }
    const commentBefore = [node?.commentBefore, node?.comment].filter(Boolean).join("\n") || undefined;
    document.setIn(path, Object.assign(document.createNode({}), { commentBefore }));
  }
  for (const [kind, command] of Object.entries(commands)) {
    document.setIn(["commands", repo, kind], document.createNode(command));
  }
  return document.toString(STYLE);
}
