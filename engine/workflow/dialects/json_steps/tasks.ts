/**
 * The native fields of the steps that do work: agents, sandbox commands and capabilities.
 *
 * @module
 */
import { type Json, mapValues, type Values } from "../../../base/json.ts";
import type { DocumentPath } from "../../problem.ts";
import { type Named, namedInCommand, namedInPrompt, type Reads } from "./reads.ts";
import { type FieldsOf, OUTPUT_TYPES } from "./schema.ts";
import type { PlaceholderScope } from "./scope.ts";

export type NodeFields = Record<string, Json | undefined>;

type Task = FieldsOf<"agent" | "sandbox">;

/** The dialect's own cap. It is also short enough for the engine to run the step without a turn of the lead. */
const SANDBOX_SECONDS = 60;

export interface TaskSite {
  scope: PlaceholderScope;
  path: DocumentPath;
  reads: Reads;
  /** The feedback of gates that send the run back to this step, as native placeholders. */
  feedback: string[];
}

export function agentFields(step: FieldsOf<"agent">, site: TaskSite): NodeFields {
  const { scope, path } = site;
  const prompt = scope.pieces(step.prompt, [...path, "prompt"]);
  const out = step.out ? scope.path(step.out, [...path, "out"]) : undefined;
  const paragraphs = [scope.template(prompt)];
  for (const feedback of site.feedback) {
    if (!paragraphs[0].includes(feedback)) paragraphs.push(`Feedback from review, if any: ${feedback}`);
  }
  if (out) paragraphs.push(`Put your answer, and nothing else, in the file ${out}`);
  const { checks, artifact, ...rest } = taskFields(step, site, namedInPrompt(prompt, scope), out);
  if (step.kind === "json") checks.unshift({ json_schema: { path: out!, schema: true } });
  return {
    instruction: paragraphs.join("\n\n"),
    tools: step.tools,
    artifact,
    checks,
    retries: step.retries ?? 0,
    ...rest,
  };
}

export function sandboxFields(step: FieldsOf<"sandbox">, site: TaskSite): NodeFields {
  const command = site.scope.pieces(step.run, [...site.path, "run"], true);
  const run = ["sh", "-c", site.scope.template(command)];
  return {
    type: "script",
    sandbox: true,
    run,
    ...taskFields(step, site, namedInCommand(command, site.scope, step.check !== undefined)),
    timeout: step.timeout ?? SANDBOX_SECONDS,
  };
}

export function capabilityFields(step: FieldsOf<"capability">, { scope, path }: TaskSite): NodeFields {
  const { collection, call } = step;
  const args = step.call === "ingest_to_collection"
    ? {
      collection: scope.text(collection, [...path, "collection"]),
      path: scope.path(step.path, [...path, "path"]),
    }
    : scope.value({
      collection,
      keys: step.keys,
      ...step.title && { title: step.title },
      ...step.body && { body: step.body },
    }, path);
  // Not the item's fault but the workflow's, so even in a map this ends the run.
  return { type: "builtin", call, with: args, on_fail: scope.item ? "abort-run" : "abort" };
}

function taskFields(
  step: Task,
  { scope, path, reads }: TaskSite,
  named: Named,
  out?: string,
): NodeFields & { checks: Values[] } {
  const checks: Values[] = [];
  let checked: string | undefined;
  for (const [name, written] of Object.entries(step.check ?? {})) {
    const at = [...path, "check", name];
    const { path: file, ...rest } = written;
    const args = { path: scope.path(file, [...at, "path"]), ...scope.value(rest, at) as Values };
    checks.push(scope.draft.part([...path, "check"], { [name]: args }));
    if (name !== "collection_has") checked = args.path;
  }
  // As an artifact, a checked file that is later deleted or edited makes the step run again.
  const artifact = out ?? checked;
  const declared = (step.reads ?? []).map((text, index) =>
    scope.glob(scope.patternPieces(text, [...path, "reads", index]))
  );
  const writes = [...new Set(named.writes)].filter((file) => file !== artifact);
  const cache: Values = { reads: [...new Set([...declared, ...reads.of(named, artifact, scope)])] };
  if (writes.length) cache.writes = writes;
  return {
    artifact,
    checks,
    outputs: mapValues(
      step.outputs ?? {},
      (spec) => typeof spec === "string" ? OUTPUT_TYPES[spec] : spec.enum ?? OUTPUT_TYPES[spec.type],
    ),
    timeout: step.timeout,
    cache: step.cache ?? (named.complete || step.reads) ? cache : undefined,
    on_fail: "abort",
  };
}
