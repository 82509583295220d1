import { MaestroError } from "../../engine/base/errors.ts";
import { counted } from "../../engine/base/text.ts";
import { knowledgePath, type Lesson } from "../../engine/builtins/memory/lessons.ts";
import {
  type DomainSummary,
  type DropSummary,
  forgetLesson,
  type MemorySummary,
  summarizeMemory,
} from "../../engine/operations/memory.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { columns } from "../terminal/columns.ts";
import { printable } from "../../engine/base/printable.ts";

const NOTHING = "Nothing is known or waiting yet. Runs leave lessons at their retrospect step.";

export async function memory(call: Call): Promise<void> {
  const [first, ...rest] = call.positionals;
  if (first === "forget" && rest.length === 2) {
    const [domain, key] = rest;
    await forgetLesson(call.project, domain, key);
    return call.print(`Forgot "${key}". Runs that have already started keep their snapshot.`);
  }
  if (first === "forget" || rest.length) {
    throw new MaestroError(
      "usage",
      "Cannot read those arguments",
      "Write: maestro memory [DOMAIN], or maestro memory forget DOMAIN KEY",
    );
  }
  const summary = await summarizeMemory(call.project, first);
  call.print(call.has("json") ? summary : describeMemory(summary));
}

function describeMemory({ threshold, domains, hand_written, incoming }: MemorySummary): string {
  const sections = domains.map((domain) => describeDomain(domain, threshold));
  for (const domain of hand_written) {
    sections.push(printable(`${domain}\nknown, as written by hand in ${knowledgePath(domain)}`));
  }
  if (incoming.length) sections.push(`Not yet consolidated\n${columns(incoming.map(dropRow))}`);
  return sections.join("\n\n") || NOTHING;
}

function describeDomain({ domain, known, waiting }: DomainSummary, threshold: number): string {
  const rowOf = (state: string, { key, authoritative, slugs, text }: Lesson): string[] => {
    const standing = authoritative ? "authoritative" : `${slugs.length} of ${threshold} runs`;
    return [state, key, standing, text];
  };
  const rows = [
    ...known.map((lesson) => rowOf("known", lesson)),
    ...waiting.map((lesson) => rowOf("waiting", lesson)),
  ];
  return printable(domain) + (rows.length ? `\n${columns(rows)}` : "");
}

function dropRow(drop: DropSummary): string[] {
  return [drop.file, "error" in drop ? drop.error : counted(drop.lessons, "lesson")];
}
