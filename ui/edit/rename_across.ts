/**
 * Has a rename in one workflow followed wherever else its steps are named: in scenarios, overlays and guarantees,
 * and in the `GATE=option` that a step hands on.
 *
 * @module
 */
import { isValues, type Json, type Values } from "../../engine/base/json.ts";
import { escapeRegExp } from "../../engine/base/text.ts";
import { readScenarioFile, SCENARIO_ENDING } from "../../engine/simulation/scenario_file.ts";
import { ANY_ITEM, type Segment } from "../../engine/simulation/sites.ts";
import { StepPattern } from "../../engine/simulation/step_pattern.ts";
import { readDocument } from "../../engine/workflow/document/document.ts";
import { locateWorkflow, tierOf } from "../../engine/workflow/locate.ts";
import { readOverlays } from "../../engine/workflow/overlays/overlay.ts";
import type { Sources } from "../../engine/workflow/sources.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { asList, asMaps, referencesOf } from "../diagram/diagram.ts";
import { mapAt, stepsIn, valueAt } from "../diagram/levels.ts";
import { mapTexts, renameCompared, rewrite } from "./rename.ts";
import { renameKey, setAt } from "./values.ts";

export interface Rename {
  file: string;
  kind: "step" | "option" | "output" | "input";
  /** The step that is renamed, or whose option or output is, by its name in the file until now. */
  step: string;
  /** The ids of that step's options, if it is a gate. */
  options: string[];
  from: string;
  to: string;
}

/** The change that a rename calls for in a draft of any file. Most files need none. */
export function followRename(rename: Rename, sources: Sources): (file: string, draft: Values) => void {
  const overlays = new Map(readOverlays(sources).map(({ document, target }) => [document.file, target]));
  const calls = new Calls(sources);
  return (file, draft) => {
    const isScenarios = SCENARIO_ENDING.test(file);
    const workflow = isScenarios ? workflowTestedBy(file, sources) : overlays.get(file) ?? file;
    if (workflow === undefined) return;
    const names = new Names(rename, calls.prefixesOf(rename.file, workflow));
    if (isScenarios) {
      for (const given of [draft, ...asMaps(draft.scenarios)]) {
        followInScenario(given, names, workflow === rename.file);
      }
      return;
    }
    for (const guarantee of asMaps(draft.guarantees)) mapTexts(guarantee, (text) => names.withOption(text));
    const namesakes = calls.stepsCalled(workflow, names.id);
    if (overlays.has(file) && workflow === rename.file) followInOverlay(draft, names, namesakes.length === 1);
    if (rename.kind === "input") {
      return followInCalls(draft, rename, (step) => calls.calleeOf(workflow, step));
    }
    if (workflow !== rename.file && namesakes.some(({ type }) => type === "gate")) return;
    if (names.prefixes.length) followHandedGates(draft, names);
    // A workflow that names a gate for a built-in may be called by the one that has the gate.
    else if (calls.prefixesOf(workflow, rename.file).length) {
      followHandedGates(draft, new Names(rename, [""]));
    }
  };
}

/** Which workflows call which. */
class Calls {
  readonly #steps = new Map<string, ReturnType<typeof stepsIn>>();

  constructor(readonly sources: Sources) {}

  calleeOf(file: string, { type, workflow }: Values): string | undefined {
    return type === "subworkflow"
      ? locateWorkflow(toText(workflow), this.sources, tierOf(file))?.file
      : undefined;
  }

  stepsCalled(file: string, id: string): Values[] {
    return this.#stepsOf(file).map(({ step }) => step).filter((step) => step.id === id);
  }

  /** What comes before the names of `inner`'s steps in a run of `outer`, once for each place that calls it. */
  prefixesOf(inner: string, outer: string, above: string[] = []): string[] {
    if (inner === outer) return [""];
    return above.includes(outer) ? [] : this.#stepsOf(outer).flatMap(({ step, name }) => {
      const callee = this.calleeOf(outer, step);
      return callee ? this.prefixesOf(inner, callee, [...above, outer]).map((rest) => `${name}/${rest}`) : [];
    });
  }

  #stepsOf(file: string): ReturnType<typeof stepsIn> {
    if (!this.#steps.has(file)) {
      this.#steps.set(
        file,
        stepsIn(mapAt(readDocument(file, this.sources.read(file) ?? "").value, []) ?? {}),
      );
    }
    return this.#steps.get(file)!;
  }
}

/** Rewrites the names and patterns that mean the step of a rename, as one workflow knows it. */
class Names {
  readonly id: string;
  readonly #sites: Segment[][];

  constructor(readonly rename: Rename, readonly prefixes: string[]) {
    this.id = rename.step.split("/").at(-1)!;
    this.#sites = prefixes.map((prefix) =>
      (prefix + rename.step).split("/").map((part) => {
        const [id, lane = ANY_ITEM] = part.split(/[[\]]/);
        return { id, lane };
      })
    );
  }

  means(pattern: string): boolean {
    return this.#sites.some((segments) => new StepPattern(pattern).matches(segments));
  }

  /** A path or pattern, which may go on to steps inside the renamed one. */
  path(pattern: string): string {
    const { kind, from, to } = this.rename;
    return pattern.split("/").map((part, index, parts) =>
      kind === "step" && part.split("[")[0] === from && this.means([...parts.slice(0, index), from].join("/"))
        ? to + part.slice(from.length)
        : part
    ).join("/");
  }

  /** `STEP` or `GATE=option`. With `loosely`, the end of a step's path will do for it. */
  withOption(text: string, loosely = false): string {
    const { kind, from, to } = this.rename;
    const [name, option, ...rest] = text.split("=");
    const lead = loosely ? "**/" : "";
    const renamed = kind === "option" && option === from && this.means(lead + name) ? to : option;
    return [this.path(lead + name).slice(lead.length), ...option === undefined ? [] : [renamed], ...rest]
      .join("=");
  }
}

function workflowTestedBy(file: string, sources: Sources): string | undefined {
  let tested: string | undefined;
  // Only the reader knows every place to look. It need not get as far as a plan.
  readScenarioFile(file, sources.read(file)!, sources, (workflow) => (tested = workflow, { problems: [] }));
  return tested;
}

/** `given` is a scenario, or the top of its file. */
function followInScenario(given: Values, names: Names, isOwn: boolean): void {
  const { kind, from, to } = names.rename;
  const renameIn = (map: Values | undefined): void => map && renameKey(map, from, to);
  if (kind === "input") return renameIn(isOwn ? mapAt(given, ["inputs"]) : undefined);

  const expect = mapAt(given, ["expect"]) ?? {};
  for (const map of [given.replies, expect.steps].filter(isValues)) {
    for (const pattern of Object.keys(map).filter((key) => names.means(key))) {
      const replies = asList(map[pattern]).map((reply): Json => {
        if (kind === "output") renameIn(mapAt(reply, ["outputs"]));
        if (kind !== "option") return reply;
        for (const at of [["option"], ["outputs", "choice"]]) {
          if (valueAt(reply, at) === from) setAt(reply, at, to);
        }
        return reply === from ? to : reply;
      });
      if (replies.length) map[pattern] = Array.isArray(map[pattern]) ? replies : replies[0];
    }
  }
  for (const [scope, ids] of Object.entries(mapAt(expect, ["inside"]) ?? {})) {
    mapTexts(ids, (id) => names.path(`${scope}/${id}`).split("/").at(-1)!);
  }
  for (const map of [given.replies, expect.steps, expect.prompts, expect.inside].filter(isValues)) {
    for (const pattern of Object.keys(map)) renameKey(map, pattern, names.path(pattern));
  }
  for (
    const [holder, keys] of [[given, ["order"]], [expect, ["waiting", "path", "reached", "never"]]] as const
  ) {
    for (const key of keys) if (holder[key]) holder[key] = mapTexts(holder[key], (text) => names.path(text));
  }
}

/** With `isOnly`, no other step has the id, so the bare id means this one. */
function followInOverlay(overlay: Values, names: Names, isOnly: boolean): void {
  const { kind, from, to } = names.rename;
  const steps = `steps.${names.id}`;
  if (kind === "input") rewrite(overlay, [], `inputs.${from}`, `inputs.${to}`);
  if (kind === "step") rewrite(overlay, [], steps, `steps.${to}`);
  if (kind === "output") rewrite(overlay, [], `${steps}.outputs.${from}`, `${steps}.outputs.${to}`);
  if (kind === "option") {
    const choice = `${escapeRegExp(`${steps}.outputs.choice`)}\\s*\\}`;
    mapTexts(overlay, (text, at) => at.includes("when") ? renameCompared(text, choice, from, to) : text);
  }
  for (const edit of asMaps(overlay.edits)) {
    for (const key of ["before", "after", "step", "remove"]) {
      if (typeof edit[key] === "string") edit[key] = names.withOption(edit[key], isOnly);
    }
    for (const step of kind === "step" ? asMaps(asList(edit.insert ?? edit.set)) : []) {
      for (const { at, target } of referencesOf(step)) if (target === from) setAt(step, at, to);
    }
  }
}

function followInCalls(
  workflow: Values,
  rename: Rename,
  calleeOf: (step: Values) => string | undefined,
): void {
  for (const { step } of stepsIn(workflow)) {
    if (isValues(step.inputs) && calleeOf(step) === rename.file) {
      renameKey(step.inputs, rename.from, rename.to);
    }
  }
}

/** Such as `requests_at: accept=revise`, among the values that go to a built-in or a called workflow. */
function followHandedGates(workflow: Values, names: Names): void {
  for (const { step } of stepsIn(workflow)) {
    const handed = step.type === "subworkflow" ? step.inputs : step.with;
    mapTexts(
      handed ?? null,
      (text) => names.rename.options.includes(text.split("=")[1]) ? names.withOption(text, true) : text,
    );
  }
}
