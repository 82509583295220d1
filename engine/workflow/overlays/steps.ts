/** The steps of a workflow as written: finding one by name, and following the ways between them. @module */
import { isWrittenMap, type WrittenMap } from "./origins.ts";

/** Steps that share a namespace. */
export interface StepList {
  kind: "file" | "branch" | "map" | "dag";
  /** The map that holds the list, and its `start`. */
  holder: WrittenMap;
  steps: unknown[];
}

export interface WrittenStep {
  /** Such as `review`, `repos/build` or `checks[lint]/run`. */
  path: string;
  step: WrittenMap;
  list: StepList;
}

/** A key whose value names a step: `next` of a step, or `to` of a route or an option. */
export type LinkKey = [holder: WrittenMap, key: string];

export function mapsIn(list: unknown): WrittenMap[] {
  return Array.isArray(list) ? list.filter(isWrittenMap) : [];
}

export function idOf(step: WrittenMap): string {
  return String(step.id);
}

/** Every step of one file at any depth, outer ones first. */
export function stepsOf(workflow: WrittenMap): WrittenStep[] {
  const found: WrittenStep[] = [];
  const add = (kind: StepList["kind"], holder: WrittenMap, steps: unknown, prefix: string): void => {
    if (!Array.isArray(steps)) return;
    const list = { kind, holder, steps };
    for (const step of mapsIn(steps)) found.push({ path: prefix + idOf(step), step, list });
  };
  add("file", workflow, workflow.nodes, "");
  for (const { path, step } of found) {
    if (step.type === "map" || step.type === "dag") add(step.type, step, step.steps, `${path}/`);
    for (const branch of mapsIn(step.branches)) {
      add("branch", branch, branch.steps, `${path}[${idOf(branch)}]/`);
    }
  }
  return found;
}

/** The steps that a name could mean. A bare id will do for a nested step. */
export function stepsNamed(steps: WrittenStep[], name: string): WrittenStep[] {
  const exact = steps.find(({ path }) => path === name.replaceAll("[*]", ""));
  return exact ? [exact] : steps.filter(({ step }) => idOf(step) === name);
}

/** Writes out the `next` that steps leave implied, so that adding a step to the list does not change it. */
export function spellOutNext({ kind, steps }: StepList): void {
  if (kind !== "map") return;
  mapsIn(steps).forEach((step, index, all) => {
    if (step.type !== "gate" && !step.routes && all[index + 1]) step.next ??= idOf(all[index + 1]);
  });
}

/** The ways out of a step when nothing goes wrong. */
function exitsOf(step: WrittenMap): LinkKey[] {
  const choices = [...mapsIn(step.routes), ...mapsIn(step.options)].map((one): LinkKey => [one, "to"]);
  return step.routes || (step.type === "gate" && !step.next) ? choices : [[step, "next"], ...choices];
}

function targetOf([holder, key]: LinkKey): string {
  return String(holder[key] ?? "end");
}

/** Every key in a list that leads to a step. */
export function linksInto({ holder, steps }: StepList, id: string): LinkKey[] {
  const links = mapsIn(steps).flatMap((step): LinkKey[] => [
    ...exitsOf(step),
    [step, "on_fail"],
    [step, "on_exhausted"],
  ]);
  // "ask" is a policy there, even beside a step of that name.
  const isPolicy = ([, key]: LinkKey): boolean => id === "ask" && key.startsWith("on_");
  return [[holder, "start"] satisfies LinkKey, ...links].filter((link) =>
    targetOf(link) === id && !isPolicy(link)
  );
}

/** Of a step's routes or options, those that go on: they neither abort nor must come back to the step. */
export function onwardChoices({ step, list }: WrittenStep, choices: WrittenMap[]): WrittenMap[] {
  const comingFrom = new Map<string, string[]>();
  for (const other of mapsIn(list.steps)) {
    for (const to of other === step ? [] : exitsOf(other).map(targetOf)) {
      comingFrom.get(to)?.push(idOf(other)) ?? comingFrom.set(to, [idOf(other)]);
    }
  }
  const ending = new Set(["end"]);
  for (const id of ending) for (const from of comingFrom.get(id) ?? []) ending.add(from);
  return choices.filter(({ to }) => ending.has(String(to)));
}
