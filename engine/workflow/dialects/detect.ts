import { isValues, type Json } from "../../base/json.ts";
import type { Dialect } from "../plan.ts";

const JSON_STEP_TYPES: Json[] = ["agent", "sandbox", "gate", "capability", "map", "switch"];

/** Tells the three languages apart by shape, so that neither a flag nor a file extension has to. */
export function detectDialect(value: Json): Dialect {
  if (!isValues(value) || "nodes" in value) return "native";
  if ("schema" in value) return "json-steps";
  if (!("steps" in value)) return "native";
  const steps = Array.isArray(value.steps) ? value.steps.filter(isValues) : [];
  if (steps.some((step) => !("id" in step) && JSON_STEP_TYPES.includes(step.type))) return "json-steps";
  // Without an `id`, `steps` is more likely a slip for the native `nodes`.
  const dagKeys = ["depends_on", "on_error", "for_each", "parallel", "if"];
  const isDag = "id" in value || "output_mapping" in value ||
    steps.some((step) => dagKeys.some((key) => key in step));
  return isDag ? "dag" : "native";
}
