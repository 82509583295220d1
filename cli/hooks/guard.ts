/**
 * Keeping agents from writing what only the engine may. It catches drift, not every trick that a shell allows.
 *
 * @module
 */
import { programOf } from "./shell.ts";
import type { ToolUse } from "./tool_use.ts";
import type { Hook, Response } from "./wire.ts";

const LEDGER =
  /\/\.maestro\/(?:runs\/[^/]+\/(?:journal\.jsonl|state\.yaml|plan\.json)$|local\/(?:conversations\/|runs\/[^/]+\/(?:prompts\/|(?:claims\.json|seal)$)))/i;

export function guardLedger({ project }: Hook, use: ToolUse): Response {
  const paths = [...use.writes, ...(use.shell?.commands ?? []).flatMap(changedBy).map(use.resolve)];
  const path = paths.find((path) => LEDGER.test(path) || LEDGER.test(project.files.locate(path) ?? ""));
  if (!path) return undefined;
  return {
    deny: `Only Maestro writes ${path}. Report through its verbs; "maestro reset" does a step again. ` +
      "If the file is damaged, tell the person.",
  };
}

/** The files that the usual tools would change. */
function changedBy(words: string[]): string[] {
  const { program, args } = programOf(words);
  if (["rm", "mv", "tee", "truncate", "unlink"].includes(program)) return args;
  if (program === "cp") return args.slice(-1);
  const inPlace = args.some((word) => /^(?:-[a-z]*i|--in-?place)/.test(word));
  return inPlace && ["sed", "perl", "yq"].includes(program) ? args : [];
}
