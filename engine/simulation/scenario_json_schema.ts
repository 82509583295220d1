import type { Values } from "../base/json.ts";
import { jsonSchemaOf } from "../workflow/schema/json_schema.ts";
import { SCENARIO_FILE } from "./scenario_schema.ts";

/** The contents of `schemas/scenario.schema.json`. */
export function scenarioJsonSchema(): Values {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Maestro scenarios",
    ...jsonSchemaOf(SCENARIO_FILE),
  };
}
