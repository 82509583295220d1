// Times Maestro beside the Python reference and bare Deno, and prints Markdown tables.
// Flags: --reference PATH (its checkout); --only SECTION (repeatable); --samples N; --entry FILE; --binary FILE.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { REPO } from "../build/paths.ts";
import { benchCalls, benchLargeRuns } from "./calls.ts";
import { type Rig, type Row, Scratch } from "./rig.ts";

const SECTIONS: Record<string, (rig: Rig) => Iterable<Row> | AsyncIterable<Row>> = {
  calls: benchCalls,
  large: benchLargeRuns,
};

const { values } = parseArgs({
  options: {
    reference: { type: "string" },
    only: { type: "string", multiple: true },
    samples: { type: "string", default: "21" },
    entry: { type: "string", default: join(REPO, "dist/main.js") },
    binary: { type: "string" },
  },
});

using scratch = new Scratch({ "empty.js": "" });
const deno = [Deno.execPath(), "run", "-A", "--no-config"];
const rig: Rig = {
  maestro: values.binary ? [resolve(values.binary)] : [...deno, resolve(values.entry)],
  reference: values.reference
    ? ["/usr/bin/python3", resolve(values.reference, "engine/maestroctl.py")]
    : undefined,
  bare: [...deno, join(scratch.root, "empty.js")],
  samples: Number(values.samples),
};

function formatRow({ name, ms, mb, referenceMs, referenceMb, bareMs, target }: Row): string {
  const cost = (time?: number, memory?: number): string =>
    time === undefined
      ? ""
      : `${time.toFixed(time < 100 ? 1 : 0)} ms${memory ? `, ${memory.toFixed(0)} MB` : ""}`;
  const ratio = (value: number): string => isNaN(value) ? "" : `${value.toFixed(2)}x`;
  const verdict = target
    ? `${target.text}: ${{ true: "met", false: "**missed**", undefined: "not judged" }[`${target.met}`]}`
    : "";
  return `| ${
    [
      name,
      cost(ms, mb),
      cost(referenceMs, referenceMb),
      ratio(referenceMs! / ms),
      ratio(ms / bareMs!),
      verdict,
    ].join(" | ")
  } |`;
}

for (const name of values.only ?? Object.keys(SECTIONS)) {
  if (!(name in SECTIONS)) {
    throw new Error(`There is no section "${name}": choose from ${Object.keys(SECTIONS).join(", ")}`);
  }
  console.log(
    `\n### ${name}\n\n| Measure | Maestro | Reference | Faster by | Of bare Deno | Target |\n|---|---|---|---|---|---|`,
  );
  for await (const row of SECTIONS[name](rig)) console.log(formatRow(row));
}
