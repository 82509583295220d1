/** Finds every placeholder of a file, and refuses templates and conditions that cannot be read. @module */
import { lintComparison } from "./comparisons.ts";
import { comparisonsIn, parseCondition } from "../templates/condition_parser.ts";
import { MaestroError } from "../../base/errors.ts";
import { COMMAND_CHECK, type Node, type NoneLeft, type StepKey } from "../plan.ts";
import type { DocumentPath } from "../problem.ts";
import {
  MAX_PLACEHOLDER_DEPTH,
  parseTemplate,
  type Placeholder,
  TemplateError,
  type TemplatePart,
} from "../templates/template.ts";
import type { LintScope, NodeSite, Unit } from "../compiler/unit.ts";

/**
 * What a template is for. `fixed` ones (paths, items, caps) are recorded or acted on by the engine itself;
 * a `default` is filled in before any step exists.
 */
type Purpose = "text" | "fixed" | "default" | "condition";

/** One placeholder, with what is needed to resolve and to blame it. */
export interface Use {
  placeholder: Placeholder;
  path: DocumentPath;
  /** Where step ids are sought first. */
  scope: LintScope;
  site?: NodeSite;
  purpose: Purpose;
  /** It is part of another placeholder's name. */
  nested: boolean;
}

type Context = Pick<Use, "scope" | "site" | "purpose">;

const TEXT_KEYS = {
  agent: ["instruction", "inputs", "skill", "agent", "model"],
  script: ["run", "command", "setup", "paths", "env", "stdin", "inputs"],
  builtin: ["with"],
  gate: ["prompt"],
  interview: ["sections", "skill", "context", "discuss"],
  subworkflow: ["inputs"],
  parallel: [],
  map: [],
  dag: [],
} as const satisfies Record<Node["type"], StepKey[]>;
const FIXED_KEYS = [
  "max_visits",
  "artifact",
  "questions_artifact",
  "cwd",
  "show",
  "show_if_present",
  "cache",
  "over",
] as const;

/** A new key joins one of the lists above if it can hold a placeholder, and else these. */
type _Unread = NoneLeft<
  Exclude<
    StepKey,
    typeof TEXT_KEYS[Node["type"]][number] | typeof FIXED_KEYS[number] | VisitedApart | Literal
  >
>;
type VisitedApart = "outputs" | "checks" | "when" | "routes";
type Literal =
  | `on_${string}`
  | "as"
  | "backoff"
  | "batch_size"
  | "body"
  | "branches"
  | "call"
  | "concurrency"
  | "confirm"
  | "execution"
  | "id"
  | "isolate"
  | "join"
  | "label"
  | "needs"
  | "options"
  | "overlay"
  | "phase"
  | "poll"
  | "presentation"
  | "retries"
  | "sandbox"
  | "secret_outputs"
  | "separate_runs"
  | "served"
  | "timeout"
  | "tools"
  | "type"
  | "ui"
  | "workflow";

export function collectUses(unit: Unit): Use[] {
  const uses: Use[] = [];
  const { workflow, scopes: [top] } = unit;

  const record = (parts: TemplatePart[], path: DocumentPath, context: Context, nested: boolean): void => {
    for (const placeholder of parts) {
      if (typeof placeholder === "string") continue;
      uses.push({ placeholder, path, nested, ...context });
      record(placeholder.name, path, context, true);
    }
  };

  /** Visits every string at any depth under `holder[key]`, and writes back one that needed mending. */
  const visit = (
    holder: object,
    key: string | number,
    above: DocumentPath,
    context: Context,
    name = key,
  ): void => {
    const value: unknown = Reflect.get(holder, key);
    if (typeof value === "string") lintBraces(unit, value, [...above, name], context.scope);
    if (typeof value === "string" && value.includes("${")) {
      const path = [...above, name];
      const { text, parts } = readTemplate(unit, value, path);
      if (text !== value) Reflect.set(holder, key, text);
      record(parts, path, context, false);
    } else if (typeof value === "object" && value !== null) {
      const path = [...above, name];
      for (const inner of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        visit(value, inner, path, context);
      }
    }
  };

  const visitConditions = (when: string[] | undefined, above: DocumentPath, site: NodeSite): void =>
    when?.forEach((condition, index) => {
      const path = [...above, "when", index];
      try {
        for (const comparison of comparisonsIn(parseCondition(condition))) {
          for (const side of [comparison.subject, ...comparison.operands]) {
            record(parseTemplate(side), path, { scope: site.scope, site, purpose: "condition" }, false);
          }
          if (!/^\s*(?:true|false)\s*$/i.test(condition)) lintComparison(unit, site, comparison, path);
        }
      } catch (error) {
        if (!(error instanceof MaestroError)) throw error;
        unit.error("bad-condition", `${error.message}. ${error.advice}`, path);
      }
    });

  for (const [name, spec] of Object.entries(workflow.inputs)) {
    visit(spec, "default", ["inputs", name], { scope: top, purpose: "default" });
  }
  visit(workflow, "inputs_file", [], { scope: top, purpose: "default" });
  visit(workflow, "defaults", [], { scope: top, purpose: "fixed" });
  visit(workflow, "outputs", [], { scope: top, purpose: "text" });

  for (const site of unit.sites) {
    const { node, path, scope, inner } = site;
    const text: Context = { scope, site, purpose: "text" };
    const fixed: Context = { scope, site, purpose: "fixed" };
    for (const key of TEXT_KEYS[node.type]) visit(node, key, path, text);
    for (const key of FIXED_KEYS) if (key in node) visit(node, key, path, fixed);
    if (node.type === "map" || node.type === "dag") {
      visit(node, "outputs", path, { ...text, scope: inner[0] });
    }
    if ("checks" in node) {
      node.checks?.forEach((check, index) =>
        check.call === COMMAND_CHECK
          ? visit(check, "with", [...path, "checks"], text, index)
          : visit(check, "with", [...path, "checks", index], text, check.call)
      );
    }
    visitConditions(node.when, path, site);
    node.routes.forEach(({ when }, index) => when && visitConditions(when, [...path, "routes", index], site));
  }
  return uses;
}

/** Other tools write `{{inputs.x}}`. Only this workflow's own names count, as a prompt may quote such a tool. */
function lintBraces(unit: Unit, text: string, path: DocumentPath, scope: LintScope): void {
  if (unit.workflow.dialect !== "native" || !text.includes("{{")) return;
  for (
    const [needle, name, root, id] of text.matchAll(/(?<!\$)\{\{ *((inputs|steps)\.([\w-]+)[\w.-]*) *\}\}/g)
  ) {
    if (root === "inputs" ? !Object.hasOwn(unit.workflow.inputs, id) : !scope.ids.has(id)) continue;
    unit.warn("bad-placeholder", `${needle} stays as text: write \${${name}}`, path, { needle });
  }
}

/** Parses a template. A `${` that is empty or never closed is warned of and escaped, so it stays text. */
function readTemplate(
  unit: Unit,
  written: string,
  path: DocumentPath,
): { text: string; parts: TemplatePart[] } {
  let text = written;
  for (let mended = 0;; mended++) {
    try {
      return { text, parts: parseTemplate(text) };
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const needle = text.slice(error.offset, error.offset + 40).split(/\s/)[0];
      if (mended === MAX_PLACEHOLDER_DEPTH || error.message.includes("nest")) {
        unit.error("bad-placeholder", `${error.message}. ${error.advice}`, path, { needle });
        return { text: written, parts: [] };
      }
      unit.warn("bad-placeholder", `${error.message}, so it stays as text. ${error.advice}`, path, {
        needle,
      });
      text = `${text.slice(0, error.offset)}$${text.slice(error.offset)}`;
    }
  }
}
