import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import { quoteAll } from "../../../base/text.ts";
import type { Draft } from "../draft.ts";
import { readShape } from "../shape.ts";
import { JSON_STEP, type StepFields } from "./schema.ts";

export interface JsonStep<Fields = StepFields> {
  fields: Fields;
  path: DocumentPath;
  /** Its own, or that of the step around it. */
  phase?: string;
  /** A map's `do`; or a switch's cases in order, and then its default. */
  blocks: JsonStep[][];
}

export interface Surroundings {
  phases: string[];
  phase?: string;
  inMap?: boolean;
}

/** Reads a list of steps and all that they contain, with every rule that needs no other step. */
export function readSteps(
  draft: Draft,
  list: unknown[],
  path: DocumentPath,
  around: Surroundings,
): JsonStep[] {
  return list.flatMap((value, index) => readStep(draft, value, [...path, index], around) ?? []);
}

/** Every step in file order. */
export function allJsonSteps(steps: JsonStep[]): JsonStep[] {
  return steps.flatMap((step) => [step, ...allJsonSteps(step.blocks.flat())]);
}

function readStep(
  draft: Draft,
  value: unknown,
  path: DocumentPath,
  around: Surroundings,
): JsonStep | undefined {
  const fields = readShape(draft, JSON_STEP, value, path);
  if (!fields) return;
  const refuse = (code: string, message: string, key: string, suggestion?: string): undefined =>
    draft.error(code, message, [...path, key], { suggestion });

  const { phases } = around;
  const phase = fields.phase ?? around.phase;
  if (fields.phase !== undefined && !phases.includes(fields.phase)) {
    refuse(
      "unknown-phase",
      `Phase "${phase}" is not declared in "phases"`,
      "phase",
      nearest(fields.phase, phases),
    );
  } else if (phase === undefined && phases.length) {
    refuse("unknown-phase", `This step needs a "phase": one of ${quoteAll(phases)}`, "type");
  }
  if (around.inMap && (fields.type === "map" || fields.type === "gate")) {
    refuse("nesting", `A ${fields.type} cannot be inside a map: put it before or after`, "type");
  }

  if ("check" in fields && Object.keys(fields.check!).length !== 1) {
    refuse(
      "check",
      '"check" must name exactly one of "file_nonempty", "choice_in" and "collection_has"',
      "check",
    );
  }

  const inner = (list: unknown[], ...keys: string[]): JsonStep[] =>
    readSteps(draft, list, [...path, ...keys], {
      phases,
      phase,
      inMap: around.inMap || fields.type === "map",
    });
  const blocks: JsonStep[][] = [];
  switch (fields.type) {
    case "agent":
      if (!fields.out && !fields.check && !Object.keys(fields.outputs ?? {}).length) {
        refuse(
          "no-proof",
          'An agent step needs "out", "check" or "outputs" to show that it did its work',
          "type",
        );
      }
      if (fields.kind && !fields.out) {
        refuse("schema", '"kind" describes "out", which this step lacks', "kind");
      }
      break;
    case "gate":
      fields.allow ??= ["approve", "reject"];
      if (!fields.allow.includes("approve")) {
        refuse("gate", 'Only "approve" goes on, so "allow" must have it', "allow");
      }
      if (new Set(fields.allow).size < fields.allow.length) {
        refuse("gate", '"allow" repeats a choice', "allow");
      }
      if (fields.revise_to && !fields.allow.includes("revise")) {
        refuse("gate", '"revise_to" needs the choice "revise" in "allow"', "revise_to");
      }
      break;
    case "map":
      fields.as ??= "item";
      if (
        !/^[\p{L}_][\p{L}\p{N}_-]*$/u.test(fields.as) || ["config", "inputs", "steps"].includes(fields.as)
      ) {
        refuse("schema", '"as" must be one word, and not "config", "inputs" or "steps"', "as");
      }
      blocks.push(inner(fields.do, "do"));
      break;
    case "switch":
      for (const [key, list] of Object.entries(fields.cases)) blocks.push(inner(list, "cases", key));
      if (fields.default) blocks.push(inner(fields.default, "default"));
  }
  return { fields, path, phase, blocks };
}
