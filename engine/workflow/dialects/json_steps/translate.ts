import type { Values } from "../../../base/json.ts";
import { escapeTemplate } from "../../templates/template.ts";
import { Draft, kebabCase } from "../draft.ts";
import { readShape } from "../shape.ts";
import type { Translation } from "../translation.ts";
import { Flow } from "./flow.ts";
import { relativePath } from "./fnmatch.ts";
import { JsonNodeWriter } from "./nodes.ts";
import { UPLOADS } from "./reads.ts";
import { JSON_WORKFLOW } from "./schema.ts";
import { PlaceholderScope } from "./scope.ts";
import { type JsonStep, readSteps } from "./steps.ts";

/** The steps of a JSON workflow become a chain of native nodes. */
export function translateJsonSteps(value: unknown): Translation {
  const draft = new Draft();
  const workflow = readShape(draft, JSON_WORKFLOW, value, []);
  if (!workflow) return draft.finish();
  const phases = workflow.phases?.map(({ id }) => id) ?? [];
  const phaseIds = new Draft().idsOf(phases);
  phases.forEach((id, index) => {
    if (phases.indexOf(id) < index) {
      draft.error("duplicate-id", `Another phase is also "${id}"`, ["phases", index, "id"]);
    }
  });
  const steps = readSteps(draft, workflow.steps, ["steps"], { phases });
  // A step that could not be read would make every mention of it a second error.
  if (draft.failed) return draft.finish();

  const scope = new PlaceholderScope(draft, { ...workflow.config });
  const writer = new JsonNodeWriter(draft, steps, phaseIds);
  const flow = new Flow();
  writer.declareFeedback(scope);
  writer.write(steps, flow, scope);
  const outputs = writeEndings(writer, flow, steps.at(-1)!);
  const { configFiles } = scope;
  if (configFiles.id) {
    const paths = configFiles.paths.map((path) => escapeTemplate(relativePath(path)));
    const node = {
      id: configFiles.id,
      type: "builtin",
      call: "set",
      with: { paths },
      next: flow.nodes[0].id,
    };
    flow.nodes.unshift(draft.part(["config"], node));
  }

  const { id, title, description, tag, hint } = workflow;
  return draft.finish(draft.part([], {
    name: kebabCase(id) || undefined,
    description: description || undefined,
    meta: draft.part([], { id, title, tag, hint, dialect: "json-steps" }),
    inputs_file: `${UPLOADS}/input.json`,
    config: scope.config,
    phases: workflow.phases?.map(({ id, title }) => ({ id: phaseIds.get(id)!, title: title || id })),
    defaults: { on_missing: "abort-run" },
    nodes: flow.nodes,
    outputs,
  }, { name: ["id"], nodes: ["steps"] }));
}

/** Closes every route, and gives the run's result: its `status`, and the items that its maps dropped. */
function writeEndings(writer: JsonNodeWriter, flow: Flow, last: JsonStep): Values {
  const { draft, stops, mapIds } = writer;
  const outputs: Values = { status: "done" };
  const addBuiltin = (step: JsonStep, name: string, call: string, args: Values): string => {
    const id = draft.newId(name);
    flow.add(writer.node(step, { type: "builtin", call, with: args }, id));
    return id;
  };
  if (stops.size) {
    const endings = [["done", { exits: flow.exits, gate: last }] as const, ...stops];
    const after: Flow["exits"] = [];
    // Just one of these runs, and the placeholders of the others are empty.
    outputs.status = endings.map(([status, { exits, gate }]) => {
      flow.exits = exits;
      const id = addBuiltin(gate, `status-${status}`, "set", { status: escapeTemplate(status) });
      after.push(...flow.exits);
      return `\${steps.${id}.outputs.status}`;
    }).join("");
    flow.exits = after;
  }
  if (mapIds.length) {
    const id = addBuiltin({ ...last, phase: undefined }, "failures", "concat", {
      lists: mapIds.map((id) => `\${steps.${id}.outputs.failures}`),
    });
    outputs.failures = `\${steps.${id}.outputs.items}`;
  }
  flow.leadTo("end");
  return outputs;
}
