/**
 * What a person is looking at in a run, and which question that is about.
 *
 * @module
 */
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Run } from "../../../engine/run/run.ts";
import { findPlace, isWithinStep, rootScope } from "../../../engine/run/scope.ts";
import { subjectOf } from "../../standing.ts";

/** `level` is empty for the top, the path of a container, or that of one item, such as `files[3]`. */
export interface Focus {
  level: string;
  step?: string;
}

/** The focus that shows a step. */
export function focusOn(run: Run, step: string): Focus {
  const scope = findPlace(run, step)?.scope;
  if (!scope?.owner) return { level: "", step };
  return { level: scope.owner.node.type === "map" ? scope.prefix.slice(0, -1) : scope.owner.path, step };
}

/** The level to begin at: inside a dag that is the whole workflow, and otherwise the top. */
export function topLevel(run: Run): string {
  const { nodes } = rootScope(run).graph;
  return nodes.length === 1 && nodes[0].type === "dag" ? nodes[0].id : "";
}

/** What follows a run's slug in the page's address: `/STEP`, or `/LEVEL/`. */
export function addressOf(run: Run, { level, step }: Focus): string {
  return step && findPlace(run, step) ? `/${step}` : `/${level && `${level}/`}`;
}

/** `undefined` when the address names only the run. */
export function focusAt(run: Run, address: string): Focus | undefined {
  if (!address) return undefined;
  return address.endsWith("/") ? { level: address.slice(1, -1) } : focusOn(run, address.slice(1));
}

/** The questions that may be answered beside a focus. Beside one item, they are never another's. */
export function questionsAt(run: Run, questions: AskAction[], { level, step }: Focus): AskAction[] {
  // A map as a whole is a list of items, none of which has been chosen.
  const only = step ?? (findPlace(run, level)?.node.type === "map" ? level : undefined);
  return questions.filter((question) =>
    only ? question.step === only : !level || isWithinStep(subjectOf(run, question.step), level)
  );
}
