import type { Values } from "../../base/json.ts";
import { jsonSchemaOf, workflowJsonSchema } from "../schema/json_schema.ts";
import { isWrittenMap, valueAt } from "./origins.ts";
import { overlaySchema } from "./schema.ts";

/** The contents of `schemas/overlay.schema.json`. */
export function overlayJsonSchema(): Values {
  const { $schema, definitions } = workflowJsonSchema();
  // An inserted gate's option needs no "to".
  const option = valueAt(definitions, ["gate", "properties", "options", "items"]);
  if (isWrittenMap(option)) option.required = ["id", "label"];
  return { $schema, title: "Maestro overlay", ...jsonSchemaOf(overlaySchema(true)), definitions };
}
