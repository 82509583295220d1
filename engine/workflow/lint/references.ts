/** Each placeholder names something that exists where it is used. @module */
import type { DocumentPath } from "../problem.ts";
import type { LintScope, NodeSite, Unit } from "../compiler/unit.ts";
import { type Segments, segmentsOf } from "./names.ts";
import { lintStepField } from "./step_fields.ts";
import type { Use } from "./templates.ts";

const ROOTS = ["inputs", "steps", "loop", "run", "config", "memory", "env"];
const RUN_FACTS = ["slug", "dir"];

/** A read of another step of the same scope whose timing matters: any in a dag, and elsewhere a condition's. */
export interface SiblingRead {
  reader: NodeSite;
  read: NodeSite;
  path: DocumentPath;
  needle: string;
}

export interface References {
  env: Set<string>;
  reads: SiblingRead[];
}

/** Blames one placeholder. With `word`, it suggests the placeholder with the nearest of `known` in its place. */
export type Blame = (
  level: "error" | "warn",
  code: string,
  reason: string,
  word?: string,
  known?: Iterable<string>,
) => void;

export function lintReferences(unit: Unit, uses: Use[]): References {
  const found: References = { env: new Set(), reads: [] };
  for (const use of uses) {
    const { source } = use.placeholder;
    const blame: Blame = (level, code, reason, word, known = []) => {
      const { suggestion } = word ? unit.meant(word, known) : {};
      unit[level](code, `${source} ${reason}`, use.path, { needle: source, suggestion });
    };
    lintUse(unit, use, segmentsOf(use.placeholder), blame, found);
  }
  return found;
}

function lintUse(unit: Unit, use: Use, segments: Segments, blame: Blame, found: References): void {
  const [root, name] = segments;
  if (root === undefined) return;
  // Workflows for the Python engine may hold slips outside their steps, where it never looked.
  const level = use.site ? "error" : "warn";
  if (!ROOTS.includes(root)) {
    const reason = `must start with one of ${ROOTS.join(", ")}. Write "$\${" for a literal "\${"`;
    return blame(level, "bad-placeholder", reason, root, ROOTS);
  }
  if (root === "config") return;
  if (segments.length < 2 || name === "") {
    return blame("error", "bad-placeholder", `needs a name after "${root}."`);
  }
  if (root === "env") return lintEnv(use, segments, blame, found.env);
  if (name === undefined) return;

  if (root === "inputs") {
    const { inputs, inputs_file } = unit.workflow;
    if (name === "slug" || inputs_file || Object.hasOwn(inputs, name) || unit.refused([], "inputs")) return;
    blame(level, "undeclared-input", 'is not declared under "inputs"', name, [
      ...Object.keys(inputs),
      "slug",
    ]);
  } else if (root === "run" && !RUN_FACTS.includes(name)) {
    blame("error", "bad-placeholder", "must be ${run.slug} or ${run.dir}", name, RUN_FACTS);
  } else if (root === "memory" && (name !== "knowledge" || segments.length < 3)) {
    blame("error", "bad-placeholder", "must have the form ${memory.knowledge.DOMAIN}");
  } else if (root === "loop") lintLoop(use.scope, name, blame);
  else if (root === "steps") lintStep(unit, use, name, segments.slice(2), blame, found.reads);
}

function lintEnv({ purpose, nested }: Use, segments: Segments, blame: Blame, env: Set<string>): void {
  const name = segments[1];
  if (name === undefined || segments.length > 2) {
    blame("error", "bad-placeholder", "must name one variable outright, so that its value can be redacted");
  } else if (nested || purpose === "fixed" || purpose === "default") {
    const reason =
      "cannot be used here, where its value would be recorded: use an input, or pass it to a script";
    blame("error", "env-not-allowed", reason);
  } else env.add(name);
}

function* scopesAround(innermost: LintScope): Generator<LintScope> {
  for (let scope: LintScope | undefined = innermost; scope; scope = scope.owner?.scope) yield scope;
}

function lintLoop(scope: LintScope, name: string, blame: Blame): void {
  const maps = [...scopesAround(scope)].flatMap(({ owner }) =>
    owner?.node.type === "map" ? [owner.node] : []
  );
  if (!maps.length) return blame("error", "loop-outside-map", "has a value only in the steps of a map");
  const names = ["item", "index", ...maps.flatMap((map) => map.as ?? [])];
  if (!names.includes(name)) {
    blame("error", "bad-placeholder", `must name one of ${names.join(", ")} after "loop."`, name, names);
  }
}

function lintStep(
  unit: Unit,
  use: Use,
  id: string,
  rest: Segments,
  blame: Blame,
  reads: SiblingRead[],
): void {
  if (use.purpose === "default") {
    return blame("warn", "bad-placeholder", "has no value before the run starts");
  }
  let scope: LintScope | undefined = use.scope;
  while (scope && !scope.ids.has(id)) scope = scope.owner?.scope;
  const read = scope?.ids.get(id);
  if (!read) {
    const reason = `names no step in this scope or one around it`;
    return blame("warn", "bad-placeholder", reason, id, idsAround(use.scope));
  }
  lintStepField(unit, read, rest, blame);
  let reader = use.site;
  while (scope?.kind === "dag" && reader && reader.scope !== scope) reader = reader.scope.owner;
  if (!reader || reader === read || reader.scope !== scope) return;
  if (scope.kind === "dag" || (use.purpose === "condition" && rest[0] !== "visits")) {
    reads.push({ reader, read, path: use.path, needle: use.placeholder.source });
  }
}

function* idsAround(innermost: LintScope): Generator<string> {
  for (const scope of scopesAround(innermost)) yield* scope.ids.keys();
}
