/**
 * Generated workflows, written in the plain YAML that the reference also reads.
 *
 * @module
 */
import { stringify } from "yaml";
import type { Values } from "../../engine/base/json.ts";

export function toYaml(workflow: Values): string {
  return stringify({ defaults: { max_visits: 100_000 }, ...workflow }, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
  });
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function worker(id: string, more: Values = {}): Values {
  return { id, instruction: `Do part ${id} of \${inputs.slug}.`, outputs: ["verdict"], ...more };
}

export function gate(id: string, back: string, on: string): Values {
  const options = [{ id: "approve", label: "Approve", to: on }, { id: "revise", label: "Revise", to: back }];
  return { id, type: "gate", prompt: `Is \${steps.${back}.outputs.verdict} good enough?`, options };
}

const PARAGRAPH =
  "Read the inputs that are named below, weigh what the earlier steps found about ${inputs.slug},\n" +
  "and write down the result in plain words, with the reasons for each choice that was made.\n";

/** Seven files and 40 KB, as the reference's pack is; `scale` multiplies the steps in each file. */
export function pack(scale = 1): Record<string, string> {
  const stages = range(6).map((stage) => `stage${stage}`);
  const files: Record<string, string> = {
    "main.yaml": toYaml({
      nodes: stages.map((id, index) => ({
        id,
        type: "subworkflow",
        workflow: `${id}.yaml`,
        next: stages[index + 1] ?? "end",
      })),
    }),
  };
  const pairs = 6 * scale;
  for (const stage of stages) {
    const nodes = range(pairs).flatMap((pair) => [
      worker(`write${pair}`, { instruction: PARAGRAPH.repeat(4), inputs: { stage }, next: `approve${pair}` }),
      gate(`approve${pair}`, `write${pair}`, pair + 1 < pairs ? `write${pair + 1}` : "end"),
    ]);
    files[`${stage}.yaml`] = toYaml({ inputs: { slug: { type: "string" } }, nodes });
  }
  return files;
}

function single(nodes: Values[]): Record<string, string> {
  return { "main.yaml": toYaml({ inputs: { slug: { type: "string" } }, nodes }) };
}

export function wide(width: number): Record<string, string> {
  const branches = range(width).map((lane) => ({ id: `b${lane}`, start: "work", steps: [worker("work")] }));
  return single([{ id: "all", type: "parallel", branches }]);
}

export function chain(length: number): Record<string, string> {
  return single(
    range(length).map((link) => worker(`s${link}`, { next: link + 1 < length ? `s${link + 1}` : "end" })),
  );
}

export function loop(): Record<string, string> {
  return single([worker("work", { next: "review" }), gate("review", "work", "end")]);
}

export function map(items: number, step: Values, concurrency = 8): Record<string, string> {
  return single([{ id: "each", type: "map", over: range(items), concurrency, steps: [step] }]);
}

/** Subworkflows four deep, with a parallel at every level, and a loop at the bottom. */
export function nested(): { files: Record<string, string>; prefix: string } {
  const files: Record<string, string> = { "level4.yaml": loop()["main.yaml"] };
  for (const level of range(4)) {
    const down = { id: "down", type: "subworkflow", workflow: `level${level + 1}.yaml` };
    const branches = [{ id: "deep", start: "down", steps: [down] }, {
      id: "side",
      start: "work",
      steps: [worker("work")],
    }];
    files[level ? `level${level}.yaml` : "main.yaml"] =
      single([{ id: "fork", type: "parallel", branches }])["main.yaml"];
  }
  return { files, prefix: "fork[deep]/down/".repeat(4) };
}
