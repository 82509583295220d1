import type * as v from "valibot";
import type { Values } from "../../../base/json.ts";
import type { Sources } from "../../sources.ts";
import { nearest } from "../../../base/suggest.ts";
import { Draft, kebabCase } from "../draft.ts";
import type { Translation } from "../translation.ts";
import { Links } from "./links.ts";
import { DagNodeWriter } from "./nodes.ts";
import { DAG_WORKFLOW, INPUT_TYPES, readOpen } from "./schema.ts";
import { readScope } from "./steps.ts";

/** The steps of a DAG workflow become those of one native `dag` node. */
export function translateDag(value: unknown, sources: Sources): Translation {
  const draft = new Draft();
  const workflow = readOpen(draft, DAG_WORKFLOW, value, []);
  if (!workflow) return draft.finish();
  const inputs = readInputs(draft, workflow.inputs);
  const top = readScope(draft, workflow.steps, ["steps"]);
  // A step that could not be read would make every mention of it a second error.
  if (draft.failed) return draft.finish();

  const links = new Links(draft, top);
  const writer = new DagNodeWriter(links, sources);
  const mapping = workflow.output_mapping ?? {};
  const outputs = links.rewrite(mapping, { path: ["output_mapping"] });
  workflow.outputs?.forEach(({ name }, index) => {
    if (Object.hasOwn(mapping, name)) return;
    const more = { suggestion: nearest(name, Object.keys(mapping)) };
    draft.warn(
      "unmapped-output",
      `Nothing in "output_mapping" gives "${name}"`,
      ["outputs", index, "name"],
      more,
    );
  });
  if (draft.failed) return draft.finish();

  const { id, name, version, status } = workflow;
  const dag = { id: links.rootId, label: name, type: "dag", on_fail: "abort", steps: writer.nodesOf(top) };
  return draft.finish(draft.part([], {
    name: kebabCase(id) || undefined,
    description: workflow.description?.trim() || undefined,
    meta: draft.part([], { id, title: name, version, status, outputs: workflow.outputs }),
    inputs,
    defaults: { on_missing: "fail" },
    nodes: [draft.part(["steps"], dag)],
    outputs,
  }, { name: ["id"], nodes: ["steps"], outputs: ["output_mapping"] }));
}

function readInputs(draft: Draft, list: v.InferOutput<typeof DAG_WORKFLOW>["inputs"] = []): Values {
  const inputs = new Map<string, Values>();
  list.forEach((input, index) => {
    const path = ["inputs", index];
    if (inputs.has(input.name)) {
      draft.error("duplicate-id", `Another input is also "${input.name}"`, [...path, "name"]);
    }
    const spec = draft.part(path, {
      type: INPUT_TYPES[input.type ?? "string"],
      required: (input.required && input.default === undefined) || undefined,
      description: input.description,
    });
    // Set apart, because an empty list is a default too.
    if (input.default !== undefined) spec.default = input.default;
    inputs.set(input.name, spec);
  });
  return Object.fromEntries(inputs);
}
