/**
 * What a field may name: other steps, installed skills, built-ins and workflows.
 *
 * @module
 */
import type { Completion } from "@codemirror/autocomplete";
import { listRoles } from "../../../engine/workflow/installed.ts";
import { tierOf, workflowIds } from "../../../engine/workflow/locate.ts";
import { listSkills } from "../../../engine/workflow/skills.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import { asMaps } from "../../diagram/diagram.ts";
import { mapAt, stepsIn, valueAt } from "../../diagram/levels.ts";
import type { FormState } from "./context.ts";

/** Besides a step, what each key that names one may say. */
const ENDINGS = new Map<unknown, string[]>([
  ["next", ["end", "abort"]],
  ["to", ["end", "abort"]],
  ["on_fail", ["ask", "continue", "abort", "abort-run"]],
  ["on_exhausted", ["ask", "abort"]],
  ["needs", []],
]);

/** The only values of a field, when there is a closed set. */
export function closedChoices(
  { analysis: { document }, step }: FormState,
  key: string,
  path: DocumentPath,
): string[] | undefined {
  const ids = (list: DocumentPath): string[] => asMaps(valueAt(document, list)).map(({ id }) => toText(id));
  if (key === "phase") return ids(["phases"]);
  if (key === "start") return ids([...path.slice(0, -1), path.length > 1 ? "steps" : "nodes"]);
  return ENDINGS.has(key) ? [...ids(step.slice(0, -1)), ...ENDINGS.get(key)!] : undefined;
}

/** Values to offer in a field that takes others too. */
export function openChoices({ analysis, step }: FormState, key: string): (() => Completion[]) | undefined {
  const { sources, file, document } = analysis;
  switch (key) {
    case "skill":
      return () =>
        listSkills(sources).filter(({ entryScript }) =>
          entryScript || mapAt(document, step)?.type !== "script"
        )
          .map(({ name, description }) => ({ label: name, detail: description }));
    case "call":
      return () =>
        Object.entries(sources.builtins).map(([label, { summary }]) => ({ label, detail: summary }));
    case "agent":
      return () => [...new Set(["general", ...listRoles(sources)])].map((label) => ({ label }));
    case "before":
      return () => stepsIn(document ?? {}).map(({ name }) => ({ label: name }));
    case "gate":
      return () =>
        stepsIn(document ?? {}).flatMap(({ name, step }) =>
          asMaps(step.options).map(({ id, label }) => ({ label: `${name}=${id}`, detail: toText(label) }))
        );
    case "workflow":
      return () => workflowIds(sources, tierOf(file)).map((label) => ({ label }));
    case "model":
      return () => ["haiku", "sonnet", "opus"].map((label) => ({ label }));
  }
}
