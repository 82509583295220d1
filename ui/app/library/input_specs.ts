import type { Values } from "../../../engine/base/json.ts";
import type { InputSpec, Workflow } from "../../../engine/workflow/plan.ts";

type Specs = Record<string, InputSpec>;

const CITED = /(?<!\$)\$\{inputs\.([^.${}"\\\s]+)(\.)?/g;

/** The inputs that a workflow declares, then those that it only cites, as one in the JSON dialect does. */
export function inputSpecsOf({ inputs, inputs_file, nodes, outputs }: Workflow): Specs {
  const specs = { ...inputs };
  for (const [, name, hasFields] of JSON.stringify([nodes, outputs]).matchAll(CITED)) {
    if (Object.hasOwn(specs, name)) continue;
    const hints = [
      hasFields && "The path of a .json file.",
      inputs_file && `If left empty, it is taken from ${inputs_file}.`,
    ];
    specs[name] = { type: "string", description: hints.filter(Boolean).join(" ") };
  }
  return specs;
}

/** What was typed earlier may be for an input that the workflow no longer has. */
export function inputsAmong(specs: Specs, typed: Values): Values {
  return Object.fromEntries(Object.entries(typed).filter(([name]) => Object.hasOwn(specs, name)));
}
