// Writes the JSON Schemas in schemas/ from their valibot sources: `deno run -A tools/schemas.ts`.
import { scenarioJsonSchema } from "../engine/simulation/scenario_json_schema.ts";
import { PACK_SCHEMA } from "../cli/install/team_packs/team_pack.ts";
import { overlayJsonSchema } from "../engine/workflow/overlays/json_schema.ts";
import { jsonSchemaOf, workflowJsonSchema } from "../engine/workflow/schema/json_schema.ts";

const SCHEMAS = {
  "workflow.schema.json": workflowJsonSchema,
  "scenario.schema.json": scenarioJsonSchema,
  "overlay.schema.json": overlayJsonSchema,
  "pack.schema.json": () => ({
    $schema: workflowJsonSchema().$schema,
    title: "Maestro team pack",
    ...jsonSchemaOf(PACK_SCHEMA),
  }),
};

export const SCHEMAS_FOLDER = new URL("../schemas/", import.meta.url);

/** The text that each file in schemas/ should hold, by name. */
export function generatedSchemas(): [name: string, text: string][] {
  return Object.entries(SCHEMAS).map(([name, make]) => [name, `${JSON.stringify(make(), null, 2)}\n`]);
}

if (import.meta.main) {
  Deno.mkdirSync(SCHEMAS_FOLDER, { recursive: true });
  for (const [name, text] of generatedSchemas()) Deno.writeTextFileSync(new URL(name, SCHEMAS_FOLDER), text);
}
