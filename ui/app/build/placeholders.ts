/**
 * The placeholders that a step can use, and their completion and highlighting in an editor.
 *
 * @module
 */
import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { settingsIn } from "../../../engine/workflow/config.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { isValues, type Json, own, type Values } from "../../../engine/base/json.ts";
import { OWN_OUTPUTS } from "../../../engine/workflow/lint/step_fields.ts";
import { locateWorkflow, tierOf } from "../../../engine/workflow/locate.ts";
import type { Node } from "../../../engine/workflow/plan.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import { CONFIG_FILE } from "../../../engine/workflow/sources.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { asList, asMaps } from "../../diagram/diagram.ts";
import { levelOf, mapAt, typeOf, valueAt } from "../../diagram/levels.ts";

import type { Analysis } from "./analysis.ts";

/** `step` is the path of the step being written; empty for the workflow's own fields. */
export function placeholdersAt(analysis: Analysis, step: DocumentPath): Completion[] {
  const { document = {}, sources } = analysis;
  const found = new Map<string, Completion>();
  const add = (label: string, detail = "", boost = 0): unknown =>
    found.has(label) || found.set(label, { label, detail, boost });

  for (const [name, input] of Object.entries(mapAt(document, ["inputs"]) ?? {})) {
    add(`inputs.${name}`, toText(valueAt(input, ["description"])), 3);
  }
  add("inputs.slug", "The run's name", 1);
  add("run.dir", "The run's folder", 1);
  add("run.slug", "This run", 1);
  for (
    let path = step.length ? [...step, "steps", 0] : ["nodes", 0];
    path.length;
    path = [...levelOf(path)]
  ) {
    const container = mapAt(document, levelOf(path));
    if (container?.type === "map") {
      for (const name of ["item", "index", ...asList(container.as)]) {
        add(
          `loop.${name}`,
          `Of ${container.id}`,
          4,
        );
      }
    }
    for (const other of asMaps(valueAt(document, path.slice(0, -1)))) {
      for (const name of namesIn(analysis, other)) add(`steps.${other.id}.${name}`, "", 2);
      for (const fact of ["status", "reason", "visits"]) add(`steps.${other.id}.${fact}`, "", -1);
    }
  }
  for (const config of [document.config, readDocument(CONFIG_FILE, sources.read(CONFIG_FILE) ?? "").value]) {
    for (const [name] of settingsIn(isValues(config) ? config : {})) add(`config.${name}`);
  }
  add("env.NAME", "An environment variable", -2);
  add("memory.knowledge.DOMAIN", "Lessons from earlier runs", -2);
  return [...found.values()];
}

/** The workflow that a subworkflow step calls. */
export function childOf(
  { file, sources }: Analysis,
  step: Values,
): { file: string; value?: Json } | undefined {
  const child = step.workflow
    ? locateWorkflow(toText(step.workflow), sources, tierOf(file))?.file
    : undefined;
  return child === undefined
    ? undefined
    : { file: child, value: readDocument(child, sources.read(child)!).value };
}

const writtenOutputs = ({ outputs }: Values): Json[] =>
  isValues(outputs) ? Object.keys(outputs) : asList(outputs);

/** The outputs of each type of step, besides those that the engine gives it. */
const OUTPUTS: Record<Node["type"], (step: Values, analysis: Analysis) => Json[]> = {
  agent: writtenOutputs,
  script: writtenOutputs,
  dag: writtenOutputs,
  builtin: (step, { sources }) => [
    ...writtenOutputs(step),
    ...Object.keys(
      step.call === "set"
        ? mapAt(step, ["with"]) ?? {}
        : own(sources.builtins, toText(step.call))?.outputs ?? {},
    ),
  ],
  gate: ({ options }) => asMaps(options).flatMap(({ input }) => asList(input)),
  subworkflow: (step, analysis) => writtenOutputs(mapAt(childOf(analysis, step)?.value, []) ?? {}),
  interview: () => [],
  parallel: () => [],
  // Its `outputs` are those of one item.
  map: () => [],
};

/** What may follow `steps.ID.`. */
function namesIn(analysis: Analysis, step: Values): string[] {
  const type = typeOf(step);
  const outputs = [...own(OUTPUTS, type)?.(step, analysis) ?? [], ...own(OWN_OUTPUTS, type) ?? []];
  const inside = (prefix: string, inner: Values = {}): string[] =>
    namesIn(analysis, inner).map((name) => `${prefix}.${name}`);
  return [
    ...outputs.map((name) => `outputs.${toText(name)}`),
    ...asMaps(step.branches).flatMap(({ id, steps }) => inside(`branches.${id}`, asMaps(steps).at(-1))),
    ...type === "dag" ? asMaps(step.steps).flatMap((inner) => inside(`steps.${inner.id}`, inner)) : [],
  ];
}

/** Offers `names` after `${`, and closes the brace. */
export function completePlaceholders(names: (offset: number) => Completion[]): CompletionSource {
  return (context) => {
    const open = context.matchBefore(/(?<!\$)\$\{[\w.-]*/);
    if (!open) return null;
    const apply = (view: EditorView, { label }: Completion, from: number, to: number): void => {
      const rest = /^[\w.-]*\}/.exec(view.state.sliceDoc(to, to + 200))?.[0] ?? "";
      view.dispatch({
        changes: { from, to: to + rest.length, insert: `${label}}` },
        selection: { anchor: from + label.length + 1 },
      });
    };
    return {
      from: open.from + 2,
      options: names(context.pos).map((name) => ({ ...name, apply })),
      validFor: /^[\w.-]*$/,
    };
  };
}

const matcher = new MatchDecorator({
  regexp: /(?<!\$)\$\{(?:[^{}]|\{[^{}]*\})*\}/g,
  decoration: Decoration.mark({ class: "placeholder" }),
});

export const HIGHLIGHT_PLACEHOLDERS = ViewPlugin.define((view) => ({
  marks: matcher.createDeco(view),
  update(update: ViewUpdate): void {
    this.marks = matcher.updateDeco(update, this.marks);
  },
}), { decorations: ({ marks }) => marks });
