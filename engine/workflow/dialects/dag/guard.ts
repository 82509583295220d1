import {
  type Condition,
  hasPlaceholder,
  isOrdering,
  parseCondition,
} from "../../templates/condition_parser.ts";
import { describeError, MaestroError } from "../../../base/errors.ts";
import type { Links } from "./links.ts";
import type { DagStep } from "./steps.ts";

/** What this dialect takes for false. Conditions already read `False` as `false` and `0.0` as `0`. */
const FALSY = ["", "false", "0", "no", "No", "NO", "null"];

/** An `if`: it holds when `subject` is among `literals`, or, `negated`, when it is not. */
export interface Guard {
  subject: string;
  literals: string[];
  negated: boolean;
}

/** Reads `${x}`, `not ${x}` or a comparison, which may stand inside the braces: `${x == 'a'}`. */
export function readGuard(links: Links, step: DagStep): Guard | undefined {
  const path = [...step.path, "if"];
  const [, not, written] = /^(!\s*|not\s+)?(.*)$/s.exec(step.fields.if!.trim())!;
  const text = written.replace(/^\$\{\s*([^\s{}=!]+)\s*((?:==|!=|in\b|not\s)[^{}]*)\}$/, "${$1} $2");
  let condition: Condition;
  try {
    condition = parseCondition(links.rewriteText(text, { step, path, weighing: true }) || "false");
  } catch (error) {
    if (!(error instanceof MaestroError)) throw error;
    // Worded again from the author's own text, which fails for the same reason.
    return links.draft.error(
      "condition",
      describeError(error).replace(/".*": /s, `"${written}": `).replace("\n", ". "),
      path,
    );
  }
  if ("parts" in condition || isOrdering(condition.operator) || condition.operands.some(hasPlaceholder)) {
    const message = `An "if" of this dialect holds one value against literals, with ==, != or in. ` +
      'For more, take it out, run "maestro convert" and write a "when"';
    return links.draft.error("condition", message, path);
  }
  const { subject, operator, operands: literals } = condition;
  if (!subject.includes("${") && !/^(?:true|false|yes|no|null|\d+)$/i.test(subject)) {
    const message =
      `"${subject}" is plain text, so this "if" never changes. Write a placeholder, as in \${inputs.NAME}`;
    return links.draft.error("condition", message, path);
  }
  const negated = operator === "truthy" || operator === "!=" || operator === "not in";
  return { subject, literals: operator === "truthy" ? FALSY : literals, negated: negated !== Boolean(not) };
}
