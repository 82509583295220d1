/**
 * Values that another clone masked, and that this one therefore lacks.
 *
 * @module
 */
import { describeError, MaestroError } from "../base/errors.ts";
import { type Json, own, type Values } from "../base/json.ts";
import { reachable } from "../workflow/graph.ts";
import { renderValue, toText } from "../workflow/templates/template.ts";
import { encodingsOf } from "./credentials.ts";
import { argumentsOf } from "./flow/cache.ts";
import { coerce } from "./inputs.ts";
import { lookupIn, select } from "./lookup.ts";
import { formIn, labelsIn, secretName, type Secrets } from "./redact.ts";
import type { Run } from "./run.ts";
import { findPlace, isDag, locate, type Place } from "./scope.ts";
import { typeOutput } from "./tasks/outputs.ts";

/** The masked values that a step reads, or that decide where the run goes from it. Its result would be lost without those. */
export function maskedNeeds(run: Run, step: string): string[] {
  if (!run.state.local?.masked) return [];
  const labels: string[] = [];
  const read = ({ scope }: Place, templates: Json): unknown =>
    renderValue(
      templates,
      lookupIn(run, scope, { observe: (_, value) => labels.push(...labelsIn(value ?? null)) }),
    );
  const start = locate(run, step);
  read(start, [
    argumentsOf(start.node),
    "checks" in start.node ? start.node.checks as unknown as Json : null,
  ]);
  for (let place: Place | undefined = start; place; place = place.scope.owner) {
    const { graph, prefix } = place.scope;
    const ahead = new Set(isDag(place.scope) ? [] : [place.node.id, ...reachable(graph, place.node.id)]);
    for (const node of graph.nodes) {
      if (isDag(place.scope) ? run.entry(prefix + node.id) : !ahead.has(node.id)) continue;
      const onEntry = node === place.node ? [] : [node.when ?? null, node.type === "map" ? node.over : null];
      read(place, [...onEntry, node.routes.map(({ when = null }) => when)]);
    }
  }
  return labels;
}

/** @param subject What needs the values. */
export function maskedError(run: Run, subject: string, labels: string[]): MaestroError {
  const names = [...new Set(labels.map(inputNameOf))];
  return new MaestroError(
    "transition",
    `${subject} needs ${
      names.join(", ")
    }, which the shared ledger masks and this checkout has not been given`,
    `Ask the person, then run: maestro init --slug ${run.state.slug} ` +
      names.map((name) => `--input '${name}=VALUE'`).join(" "),
  );
}

/** Why a step that the frontier lists as unresolved cannot be served. */
export function whyUnresolved(run: Run, step: string): string {
  return run.entry(step)!.unresolved ?? describeError(maskedError(run, "It", maskedNeeds(run, step)));
}

/** The secrets that some `--input` values stand for, and the names of those that were used. */
export function suppliedSecrets(run: Run, given: Values): { secrets: Secrets; used: string[] } {
  const secrets: Secrets = {};
  const used = new Set<string>();
  const { local, ...state } = run.snapshot();
  for (const label of local?.masked ? labelsIn(state as unknown as Json) : []) {
    const name = inputNameOf(label);
    if (own(given, name) === undefined) continue;
    const inside = secretName(label).replace(/^inputs\./, "").slice(name.length).split(".").slice(1);
    const value = select(undefined, typed(run, name, given[name]), inside);
    if (value === undefined) continue;
    const form = formIn(label);
    secrets[label] = (form && encodingsOf(toText(value))[form]) ||
      (typeof value === "number" ? value : toText(value));
    used.add(name);
  }
  return { secrets, used: [...used] };
}

/** An input goes by its own name, and anything else by its placeholder's. A part of a value is given with the rest. */
function inputNameOf(label: string): string {
  const name = secretName(label);
  return /^inputs\.([^.]+)/.exec(name)?.[1] ?? /^steps\..+?\.outputs\.[^.]+/.exec(name)?.[0] ?? name;
}

function typed(run: Run, name: string, value: Json): Json {
  const [, step, output] = /^steps\.(.+?)\.outputs\.(.+)/.exec(name) ?? [];
  if (step) {
    const node = findPlace(run, step)?.node;
    const isTask = node?.type === "agent" || node?.type === "script" || node?.type === "builtin";
    return typeOutput(value, isTask && own(node.outputs, output) || "string");
  }
  const workflow = Object.values(run.plan.files).find(({ inputs }) => own(inputs, name));
  return workflow ? coerce(workflow, name, workflow.inputs[name].type, value) : value;
}
