// Times Maestro beside the Python reference and bare Deno, and prints Markdown tables.
// Flags: --reference PATH (its checkout); --only SECTION (repeatable); --samples N; --entry FILE; --binary FILE.
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { describeError } from "../../engine/base/errors.ts";
import { REPO } from "../build/paths.ts";
import { V8_TUNING } from "../build/tuning.ts";
import { benchBuilder } from "./builder.ts";
import { benchCalls, benchLargeRuns } from "./calls.ts";
import { benchBytes, benchHooks, benchResident, benchServedHooks } from "./interfaces.ts";
import { benchClients } from "./lead.ts";
import { benchPacks } from "./packs.ts";
import { benchCollections, benchProject, benchRunner } from "./project.ts";
import { type Rig, type Row, Scratch } from "./rig.ts";
import { benchScenarios } from "./scenarios.ts";
import { benchSizes } from "./sizes.ts";
import { benchWholeRuns } from "./whole_runs.ts";

type Timed = (rig: Rig) => Iterable<Row> | AsyncIterable<Row> | Promise<Row[]>;

/** Each gives its table's lines as they are measured. */
const SECTIONS: Record<string, (rig: Rig) => AsyncIterable<string[]> | Iterable<string[]>> = {
  calls: timed(benchCalls),
  hooks: timed(benchHooks),
  "served-hooks": timed(benchServedHooks),
  resident: timed(benchResident),
  large: timed(benchLargeRuns),
  bytes: benchBytes,
  lead: () => benchClients("lead"),
  "sdlc-bytes": () => benchClients("sdlc-bytes"),
  "quick-change": () => benchClients("quick-change"),
  idle: () => benchClients("idle"),
  "whole-runs": timed(benchWholeRuns),
  sizes: benchSizes,
  packs: timed(benchPacks),
  runner: timed(benchRunner),
  project: timed(benchProject),
  collections: timed(benchCollections),
  scenarios: timed(benchScenarios),
  builder: timed(benchBuilder),
};

const { values } = parseArgs({
  options: {
    reference: { type: "string" },
    only: { type: "string", multiple: true },
    samples: { type: "string", default: "41" },
    entry: { type: "string", default: join(REPO, "dist/main.js") },
    binary: { type: "string" },
  },
});

using scratch = new Scratch({ "empty.js": "" });
const deno = [Deno.execPath(), "run", "-A", "--no-config"];
const rig: Rig = {
  maestro: values.binary ? [resolve(values.binary)] : [...deno, V8_TUNING, resolve(values.entry)],
  reference: values.reference
    ? ["/usr/bin/python3", resolve(values.reference, "engine/maestroctl.py")]
    : undefined,
  bare: [...deno, join(scratch.root, "empty.js")],
  samples: Number(values.samples),
};

function timed(measure: Timed): (rig: Rig) => AsyncIterable<string[]> {
  return async function* (rig) {
    yield ["Measure", "Maestro", "Reference", "Faster by", "Of bare Deno", "Target"];
    for await (const row of await measure(rig)) yield cellsOf(row);
  };
}

function cellsOf({ name, ms, mb, referenceMs, referenceMb, bareMs, target }: Row): string[] {
  const cost = (time?: number, memory?: number): string =>
    time === undefined
      ? ""
      : `${time.toFixed(time < 100 ? 1 : 0)} ms${memory ? `, ${memory.toFixed(0)} MB` : ""}`;
  const ratio = (value: number): string => isNaN(value) ? "" : `${value.toFixed(value < 10 ? 2 : 0)}x`;
  const verdict = target?.met === undefined ? "not judged" : target.met ? "met" : "**missed**";
  const ratios = [ratio(referenceMs! / ms), ratio(ms / bareMs!)];
  return [
    name,
    cost(ms, mb),
    cost(referenceMs, referenceMb),
    ...ratios,
    target ? `${target.text}: ${verdict}` : "",
  ];
}

for (const name of values.only ?? Object.keys(SECTIONS)) {
  console.log(`\n### ${name}\n`);
  try {
    if (!Object.hasOwn(SECTIONS, name)) {
      throw new Error(`the sections are ${Object.keys(SECTIONS).join(", ")}`);
    }
    let isHeader = true;
    for await (const cells of SECTIONS[name](rig)) {
      console.log(`| ${cells.join(" | ")} |${isHeader ? `\n|${"---|".repeat(cells.length)}` : ""}`);
      isHeader = false;
    }
  } catch (error) {
    console.log(`Not measured: ${describeError(error)}`);
    Deno.exitCode = 1;
  }
}
