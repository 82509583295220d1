/** Turns schemas built of `schema_parts.ts` into JSON Schema (draft 7), for editors and forms. @module */
import { type ConversionConfig, type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { mapValues, type Values } from "../../base/json.ts";
import { NODE, NODE_SCHEMAS, NODE_TYPES, WORKFLOW } from "./schema.ts";
import type { Fields } from "./schema_parts.ts";

const CONVERSION: ConversionConfig = {
  overrideSchema({ valibotSchema, jsonSchema }) {
    const { json, fields, min } = valibotSchema as { json?: JsonSchema; fields?: Fields; min?: number };
    if (valibotSchema === NODE) return { $ref: "#/definitions/node" };
    if (fields) return closedMap(fields) as JsonSchema;
    return min ? { ...jsonSchema, minItems: min } : json;
  },
};

/** A step inside the schema is a reference to `#/definitions/node`. */
export function jsonSchemaOf(schema: v.GenericSchema): Values {
  const { $schema: _, ...converted } = toJsonSchema(schema, CONVERSION);
  return converted as Values;
}

function closedMap(fields: Fields): Values {
  const required = Object.keys(fields).filter((key) => fields[key].required);
  return {
    type: "object",
    properties: mapValues(fields, ({ schema, description }) => ({ description, ...jsonSchemaOf(schema) })),
    ...(required.length && { required }),
    additionalProperties: false,
  };
}

/** The contents of `schemas/workflow.schema.json`. */
export function workflowJsonSchema(): Values {
  // Conditions rather than a union, so that an editor offers and blames only the keys of the step's own type.
  const byType = NODE_TYPES.map((type): Values => ({
    if: { properties: { type: { const: type } }, ...(type !== "agent" && { required: ["type"] }) },
    then: { $ref: `#/definitions/${type}` },
  }));
  const type = { description: NODE_SCHEMAS.agent.fields.type.description, enum: [...NODE_TYPES] };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Maestro workflow",
    ...jsonSchemaOf(WORKFLOW),
    definitions: {
      node: { type: "object", properties: { type }, allOf: byType },
      ...mapValues<v.GenericSchema, Values>(NODE_SCHEMAS, jsonSchemaOf),
    },
  };
}
