import { conditionsOf, literalsOf, operandsOf } from "../operands.ts";
import type { Values } from "../../base/json.ts";
import { lonePlaceholder, nameOf, parseTemplate } from "../../workflow/templates/template.ts";
import { lookupIn } from "../../run/lookup.ts";
import { locate } from "../../run/scope.ts";
import { candidateValues } from "../sample_values.ts";
import { withValueAt } from "../shapes.ts";
import type { Simulation } from "../simulation.ts";
import { siteOf } from "../sites.ts";

/**
 * Finds config that a condition reads under a name known only at run time, such as `${config.tests.${loop.item}}`,
 * which a search cannot vary from the start.
 */
export class LateConfig {
  readonly #seen = new Set<string>();

  /** Other configs to try, for the steps that the last move entered. Each step's are given once. */
  suggestedBy({ run, traces, world }: Simulation): Values[] {
    return traces.flatMap((trace) => {
      if (trace.kind !== "entered") return [];
      const { path, node } = siteOf(run.plan, trace.step);
      if (this.#seen.has(path)) return [];
      this.#seen.add(path);
      return operandsOf(conditionsOf(node)).flatMap((operand) => {
        const placeholder = lonePlaceholder(parseTemplate(operand.template));
        if (!placeholder || placeholder.name.every((part) => typeof part === "string")) return [];
        const lookup = lookupIn(run, locate(run, trace.step).scope);
        const [root, ...keys] = nameOf(placeholder, lookup).split(".");
        if (root !== "config" || !keys.length) return [];
        return candidateValues(keys.at(-1)!, "any", literalsOf(operand, lookup)).map((value) =>
          withValueAt(world.config, keys, value) as Values
        );
      });
    });
  }
}
