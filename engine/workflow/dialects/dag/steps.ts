import type { DocumentPath } from "../../problem.ts";
import { quoteAll } from "../../../base/text.ts";
import type { Draft } from "../draft.ts";
import { type OnError, readOnError } from "./on_error.ts";
import { DAG_STEP, type DagFields, readOpen } from "./schema.ts";

const KINDS = ["skill", "workflow", "parallel", "for_each", "if"] as const;
const TYPE_ALIASES: Record<string, string> = { subworkflow: "workflow", condition: "if", loop: "for_each" };

export interface DagStep {
  id: string;
  kind: (typeof KINDS)[number];
  fields: DagFields;
  path: DocumentPath;
  onError: OnError;
  scope: DagScope;
  /** The steps of a `parallel`, or the `body` of a loop. */
  inner?: DagScope;
  /** Its siblings that must finish first, each with the place that says so. */
  needs: Map<DagStep, DocumentPath>;
  /** The steps, of any scope, without which it does not run. */
  dependencies: Set<DagStep>;
  /** The `if` steps whose `condition` its own `if` looks at. These do not decide for it. */
  weighs: Set<DagStep>;
  /** The outputs that others read. */
  wanted: Set<string>;
  fallback?: DagStep;
  /** The steps whose fallback it is. */
  standsFor: DagStep[];
}

export interface DagScope {
  steps: Map<string, DagStep>;
  /** The steps inside its `parallel` groups, at any depth, which can be named as if they stood here. */
  grouped: Map<string, DagStep[]>;
  owner?: DagStep;
}

/** Reads a list of steps and all that they contain. */
export function readScope(draft: Draft, list: unknown[], path: DocumentPath, owner?: DagStep): DagScope {
  const scope: DagScope = { steps: new Map(), grouped: new Map(), owner };
  list.forEach((value, index) => readStep(draft, value, [...path, index], scope));
  return scope;
}

/** Every step in file order, containers before what they contain. */
export function allDagSteps(scope: DagScope): DagStep[] {
  return [...scope.steps.values()].flatMap((step) =>
    step.inner ? [step, ...allDagSteps(step.inner)] : [step]
  );
}

function readStep(draft: Draft, value: unknown, path: DocumentPath, scope: DagScope): DagStep | undefined {
  const fields = readOpen(draft, DAG_STEP, value, path);
  const kind = fields && kindOf(draft, fields, path);
  if (!fields || !kind) return;
  const { id } = fields;
  if (scope.steps.has(id)) {
    return draft.error("duplicate-id", `Another step is also "${id}"`, [...path, "id"]);
  }

  const onError = fields.on_error ?? (fields.fallback === undefined ? "fail" : "fallback");
  const step: DagStep = {
    id,
    kind,
    fields,
    path,
    scope,
    onError: readOnError(draft, onError, [...path, "on_error"]),
    needs: new Map(),
    dependencies: new Set(),
    weighs: new Set(),
    wanted: new Set(),
    standsFor: [],
  };
  scope.steps.set(id, step);
  for (let group = scope.owner; group?.kind === "parallel"; group = group.scope.owner) {
    const { grouped } = group.scope;
    grouped.set(id, [...grouped.get(id) ?? [], step]);
  }
  if (fields.parallel) step.inner = readScope(draft, fields.parallel, [...path, "parallel"], step);
  if (fields.body) step.inner = readScope(draft, fields.body, [...path, "body"], step);
  if (fields.inputs && kind !== "skill" && kind !== "workflow") {
    draft.warn("unused-key", `A "${kind}" step does nothing with "inputs"`, [...path, "inputs"], {
      atKey: true,
    });
  }
  readFallback(draft, step);
  return step;
}

function kindOf(draft: Draft, fields: DagFields, path: DocumentPath): DagStep["kind"] | undefined {
  const refuse = (reason: string, key: keyof DagFields): undefined =>
    draft.error("step-kind", `Step "${fields.id}" ${reason}`, [...path, key], { atKey: key !== "id" });
  // Beside any other kind, `if` is that step's guard.
  const [kind, other] = KINDS.filter((key) => fields[key] !== undefined);
  if (!kind) return refuse(`needs one of ${quoteAll(KINDS)}`, "id");
  if (other && other !== "if") {
    const advice = other === "for_each" ? `put the "${kind}" in a step of its "body"` : "make it two steps";
    return refuse(`cannot be both "${kind}" and "${other}": ${advice}`, other);
  }
  if (kind === "for_each" && !fields.body) {
    return refuse('needs a "body": the steps to run for each item', kind);
  }
  if (kind !== "for_each" && fields.body) return refuse('has a "body" but no "for_each"', "body");
  const declared = fields.type && (TYPE_ALIASES[fields.type] ?? fields.type);
  if (declared && declared !== kind) return refuse(`is of type "${fields.type}" but has "${kind}"`, "type");
  return kind;
}

/** `fallback` beside `on_error: fallback` is a sibling's id, or the step itself, which becomes a sibling. */
function readFallback(draft: Draft, step: DagStep): void {
  const { onError, path, fields: { fallback } } = step;
  const at = [...path, "fallback"];
  if (onError.kind !== "fallback" || onError.id !== undefined) {
    if (fallback === undefined) return;
    draft.error("on-error", '"fallback" is used only with "on_error: fallback"', at, { atKey: true });
  } else if (fallback === undefined) {
    const message = "Cannot tell which step to fall back on: write fallback(STEP)";
    draft.error("on-error", message, [...path, "on_error"]);
  } else if (typeof fallback === "string") onError.id = fallback;
  else onError.id = readStep(draft, { id: `${step.id}-fallback`, ...fallback }, at, step.scope)?.id;
}
