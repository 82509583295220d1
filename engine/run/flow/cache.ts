/**
 * Skipping work that has been done already: results that `cache` stored, and those that a rebase kept.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { type Json, own } from "../../base/json.ts";
import type { Node, TaskNode } from "../../workflow/plan.ts";
import { renderValue } from "../../workflow/templates/template.ts";
import { lookupAt } from "../lookup.ts";
import { hasWildcard } from "../../workflow/wildcard.ts";
import { coveredPaths, differingPaths, fingerprintOf, hashFiles } from "../paths.ts";
import type { Run } from "../run.ts";
import type { Place } from "../scope.ts";
import { causeOf } from "../tasks/cause.ts";
import type { CachedResult } from "../world.ts";

/** An earlier result of the same work, provided that its artifacts are as it left them. */
export function recallResult(run: Run, place: Place<TaskNode>): CachedResult | undefined {
  const key = run.entry(place.path)!.cache_key;
  const result = takeKept(run, place) ?? (key === undefined ? undefined : run.world.recall(key));
  if (!result) return undefined;
  const now = hashFiles(run.world.files, Object.keys(result.proof));
  const rewritten = result.written && differingPaths(result.written, filesWritten(run, place)).length;
  return rewritten || differingPaths(result.proof, now).length ? undefined : result;
}

/** Keeps a result for later runs, unless what the step read changed meanwhile: a skip would not repeat that. */
export function rememberResult(run: Run, place: Place<TaskNode>, result: CachedResult): void {
  const key = run.entry(place.path)!.cache_key;
  if (!key || key !== workKey(run, place)) return;
  run.world.remember(key, { ...result, written: filesWritten(run, place) });
}

/** Stands for all that a step is being asked to do. */
export function workKey(run: Run, place: Place<TaskNode>): string {
  const { node, scope, path } = place;
  const { artifact, model, skill } = run.entry(path)!;
  const lookup = lookupAt(run, place);
  const reads = fingerprints(run, place, node.cache?.reads);
  const asked = renderValue(argumentsOf(node), lookupAt(run, place, { expandEnv: node.cache !== undefined }));
  const checks = node.cache && node.checks?.map((check) => [check.call, renderValue(check.with, lookup)]);
  const contract = [node.outputs, checks, "tools" in node && node.tools, "call" in node && node.call];
  // A result that a lead reported by hand must not stand for one that only Maestro may report.
  if (node.type === "script" && node.cache) contract.push(node.confirm, node.sandbox && "sandbox");
  const cause = node.type === "agent" && causeOf(run, place);
  if (cause) contract.push(cause.text);
  return digest(
    JSON.stringify([scope.workflow.name, node.id, asked, artifact, model, skill, contract, reads]),
  );
}

/** The templates that make up what a step is asked to do. */
export function argumentsOf(node: Node): Json {
  switch (node.type) {
    case "agent":
      return [node.instruction, node.inputs ?? null, node.agent ?? null];
    case "script":
      return [
        node.run ?? [node.setup ?? null, node.command ?? null, node.paths ?? null],
        node.cwd ?? null,
        node.env ?? null,
        node.stdin ?? null,
        ...node.inputs ? [node.inputs] : [],
      ];
    case "builtin":
      return node.with ?? null;
    case "gate":
      return node.prompt;
    case "interview":
      return node.context ?? null;
    case "subworkflow":
    case "parallel":
    case "map":
    case "dag":
      return null;
  }
}

function filesWritten(run: Run, place: Place<TaskNode>): Record<string, string> {
  // The plan of an earlier release may not have asked for the matcher.
  return fingerprints(
    run,
    place,
    place.node.cache?.writes?.filter((path) => run.plan.globs || !hasWildcard(path)),
  );
}

function fingerprints(run: Run, place: Place, templates: string[] = []): Record<string, string> {
  const { world: { files }, state: { slug, created_at } } = run;
  return Object.fromEntries(
    coveredPaths(files, templates, lookupAt(run, place)).map((path) => {
      const fingerprint = fingerprintOf(files, path);
      // What lies outside the project may change unseen, so it matches no other attempt's.
      const unseen = fingerprint.startsWith("outside");
      return [path, unseen ? `${slug} ${created_at} ${run.entry(place.path)!.token}` : fingerprint];
    }),
  );
}

function takeKept(run: Run, place: Place<TaskNode>): CachedResult | undefined {
  const kept = own(run.state.kept, place.path);
  if (!kept) return undefined;
  run.dropKept([place.path]);
  return kept.key === workKey(run, place) ? kept : undefined;
}
