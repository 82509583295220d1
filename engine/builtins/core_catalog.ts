import { type BuiltinEntry, defineBuiltin } from "../run/builtins/builtin.ts";

const PATH = { type: "string", required: true, description: "A file in the project" } as const;
const COLLECTION = { type: "string", required: true, description: "The name of a collection" } as const;

export const CORE_BUILTINS: Record<string, BuiltinEntry> = {
  set: defineBuiltin({
    summary: "Make its arguments its outputs",
    kind: "capability",
    args: { "*": { type: "any", description: "Any value, under any name" } },
    outputs: { "*": "any" },
    load: () => Promise.resolve((args) => ({ outputs: args })),
  }),
  compare: defineBuiltin({
    summary: "Compare a value as a condition would, and keep the answer",
    kind: "capability",
    args: {
      value: { type: "any", required: true, description: "The value to look for" },
      in: { type: "list", description: "It must be one of these" },
      not_in: { type: "list", description: "It must be none of these" },
    },
    outputs: { condition: "boolean" },
    load: async () => (await import("./core/values.ts")).compare,
  }),
  concat: defineBuiltin({
    summary: "Join lists into one",
    kind: "capability",
    args: { lists: { type: "list", required: true, description: "The lists, in order" } },
    outputs: { items: "list" },
    load: async () => (await import("./core/values.ts")).concat,
  }),
  expand: defineBuiltin({
    summary: "List the items of a value that is known only at run time",
    kind: "capability",
    args: {
      value: { type: "any", description: "A list, or a pattern of files whose * also matches /" },
      range: { type: "any", description: "In place of value: how many numbers to list, from 0" },
      except: {
        type: "list",
        description:
          "Files to leave out, each as {path, failures}: the path for every {item} that a map dropped",
      },
    },
    outputs: { items: "list" },
    globs: true,
    load: async () => (await import("./core/values.ts")).expand,
  }),
  file_nonempty: defineBuiltin({
    summary: "Check that a file holds more than white space",
    kind: "check",
    args: { path: PATH },
    outputs: {},
    load: async () => (await import("./core/file_checks.ts")).fileNonempty,
  }),
  choice_in: defineBuiltin({
    summary: "Check that a field of a JSON file has one of the allowed values",
    kind: "check",
    args: {
      path: PATH,
      key: { type: "string", required: true, description: "A top-level field of the file" },
      allowed: { type: "list", required: true, description: "The values that it may have" },
    },
    outputs: {},
    load: async () => (await import("./core/file_checks.ts")).choiceIn,
  }),
  json_schema: defineBuiltin({
    summary: "Check a JSON file against a JSON Schema",
    kind: "check",
    args: {
      path: PATH,
      schema: { type: "any", required: true, description: "The schema, or the path of a JSON file with it" },
    },
    outputs: {},
    load: async () => (await import("./core/json_schema.ts")).jsonSchema,
  }),
  collection_has: defineBuiltin({
    summary: "Check that a collection holds a document",
    kind: "check",
    args: { collection: COLLECTION, path: { ...PATH, description: "The path that it was ingested from" } },
    outputs: {},
    load: async () => (await import("./core/collections.ts")).collectionHas,
  }),
  ingest_to_collection: defineBuiltin({
    summary: "Copy a text file into a collection, replacing the document of the same path",
    kind: "capability",
    args: { collection: COLLECTION, path: PATH },
    outputs: { id: "string", change: ["created", "updated", "unchanged"] },
    stores: true,
    load: async () => (await import("./core/collections.ts")).ingestToCollection,
  }),
  upsert_context_card: defineBuiltin({
    summary: "Write a card into a collection, replacing the one that has any of its keys",
    kind: "capability",
    args: {
      collection: COLLECTION,
      keys: {
        type: "any",
        required: true,
        description: "The term, or list of terms, that the card explains",
      },
      title: { type: "string", description: "Its heading; the first key by default" },
      body: { type: "any", description: "Its text" },
    },
    outputs: { id: "string", change: ["created", "updated", "unchanged"] },
    stores: true,
    load: async () => (await import("./core/collections.ts")).upsertContextCard,
  }),
  consolidate_memory: defineBuiltin({
    summary: "Fold the lessons in .maestro/memory/incoming/ into what later runs know",
    kind: "step",
    args: {
      threshold: { type: "number", description: "Distinct runs before a lesson is known (config, else 3)" },
    },
    outputs: { promoted: "number", candidates: "number", domains: "number", skipped: "list" },
    load: async () => (await import("./memory/consolidate.ts")).consolidateMemory,
  }),
};
