/**
 * The command line's per-step verbs, `validate` and `init`, beside the reference.
 *
 * @module
 */
import { V8_TUNING } from "../build/tuning.ts";
import { compare, type ComparedCall, fasterBy, type Rig, type Row, Scratch } from "./rig.ts";
import { chain, gate, loop, nested, pack, range, toYaml, wide, worker } from "./workflows.ts";

export const SLUG = ["--slug", "bench"];
export const INIT = ["init", ...SLUG, "--workflow", "main.yaml"];

export function completing(step: string): string[] {
  return ["complete", ...SLUG, "--step", step, "--outputs", '{"verdict":"pass"}'];
}

export function choosing(step: string, option: string): string[] {
  return ["gate-record", ...SLUG, "--step", step, "--option", option];
}

/** The same run in a project for each engine. Use with `using`. */
export function twins(
  rig: Rig,
  files: Record<string, string>,
  calls: string[][] = [INIT],
): { ours: Scratch; reference: Scratch } & Disposable {
  const [ours, reference] = [new Scratch(files), new Scratch(files)];
  for (const args of calls) {
    ours.run([...rig.maestro, ...args]);
    if (rig.reference) reference.run([...rig.reference, ...args]);
  }
  return {
    ours,
    reference,
    [Symbol.dispose]: () => [ours, reference].forEach((scratch) => scratch[Symbol.dispose]()),
  };
}

/** The calls that take a run of `pack` to the start of its second stage. */
export function toMidRun(): string[][] {
  return [
    INIT,
    ...range(6).flatMap((
      pair,
    ) => [completing(`stage0/write${pair}`), choosing(`stage0/approve${pair}`, "approve")]),
  ];
}

export const MID_WORKER = "stage1/write0";
export const MID_GATE = "stage1/approve0";

export function* benchCalls(rig: Rig): Generator<Row> {
  using run = twins(rig, pack(), toMidRun());
  const perStep = (row: Row): Row => fasterBy(row, 2);
  yield perStep(compare(rig, {
    ...run,
    name: "`next`, serving a worker",
    args(_, __, project): string[] {
      if (project === run.ours) project.remove(".maestro/local/.git/store/runs/bench/claims.json");
      return ["next", ...SLUG];
    },
  }));
  yield perStep(compare(rig, { ...run, name: "`status`", args: () => ["status", ...SLUG] }));
  const complete: ComparedCall = {
    ...run,
    name: "`complete`",
    args: (sample, call) => (sample && call(...choosing(MID_GATE, "revise")), completing(MID_WORKER)),
  };
  yield perStep(compare(rig, complete));
  yield perStep(compare(rig, {
    ...run,
    name: "`gate-record`",
    args: (sample, call) => (sample && call(...completing(MID_WORKER)), choosing(MID_GATE, "revise")),
  }));
  const untuned = { ...rig, maestro: rig.maestro.filter((word) => word !== V8_TUNING) };
  // Deno's code cache holds for one set of flags, and is saved only by a call that imports a file.
  run.ours.run([...untuned.maestro, "validate", "main.yaml"]);
  yield compare(untuned, { ...complete, name: "`complete`, without the V8 flags" });

  const script = { id: "work", type: "script", run: ["true"], next: "review" };
  using scripted = new Scratch({ "main.yaml": toYaml({ nodes: [script, gate("review", "work", "end")] }) });
  scripted.run([...rig.maestro, ...INIT]);
  yield compare(rig, {
    ours: scripted,
    name: "`exec` of a script that does nothing",
    args(sample, call): string[] {
      if (sample) call(...choosing("review", "revise"));
      return ["exec", ...SLUG, "--step", "work", "--", "true"];
    },
  });

  const [work, review] = [
    worker("work", { artifact: "page.md", next: "review" }),
    gate("review", "work", "end"),
  ];
  const draft = (sample: number): string => `Draft ${sample} of a page.\n`.repeat(500);
  const rewriting = (sample: number, call: (...args: string[]) => string, project: Scratch): string[] => {
    if (sample) call(...choosing("review", "revise"));
    project.write("page.md", draft(sample));
    return completing("work");
  };
  using proved = twins(rig, { "main.yaml": toYaml({ nodes: [work, review] }) });
  yield perStep(compare(rig, { ...proved, name: "`complete`, with a 10 KB artifact", args: rewriting }));
  yield perStep(compare(rig, {
    ...proved,
    name: "`gate-record`, sending that artifact back",
    args(sample, call, project): string[] {
      project.write("page.md", draft(sample));
      if (sample) call(...completing("work"));
      return choosing("review", "revise");
    },
  }));
  const checks = [{ file_nonempty: { path: "page.md" } }];
  const tally = { id: "tally", type: "builtin", call: "set", next: "review" };
  using checked = new Scratch({
    "main.yaml": toYaml({ nodes: [{ ...work, checks, next: "tally" }, tally, review] }),
  });
  checked.run([...rig.maestro, ...INIT]);
  const name = "`complete`, with that artifact, a check and a built-in step";
  yield compare(rig, { ours: checked, name, args: rewriting });

  for (const [scale, size] of [[1, "40 KB"], [10, "400 KB"]] as const) {
    using fresh = twins(rig, pack(scale), []);
    yield fasterBy(
      compare(rig, {
        ...fresh,
        name: `\`validate\`, a pack of ${size}`,
        args: () => ["validate", "main.yaml"],
      }),
      1,
    );
    const args = (sample: number): string[] => ["init", "--slug", `run${sample}`, "--workflow", "main.yaml"];
    yield fasterBy(compare(rig, { ...fresh, name: `\`init\`, a pack of ${size}`, args }), 1);
  }
}

export function* benchLargeRuns(rig: Rig): Generator<Row> {
  using small = twins(rig, wide(rig.samples + 5));
  const finishBranch = (sample: number): string[] => completing(`all[b${sample}]/work`);
  const { ms: smallMs } = compare(rig, { ours: small.ours, name: "", args: finishBranch });

  for (const width of [1_000, 10_000]) {
    using run = twins(rig, wide(width));
    // As a lead leaves it: every worker handed out.
    run.ours.write("maestro.config.yaml", `limits:\n  wave: ${width}\n`);
    run.ours.run([...rig.maestro, "next", ...SLUG]);
    const name = `\`complete\`, ${width.toLocaleString("en")} live steps`;
    const row = compare(rig, { ...run, name, args: finishBranch, samples: width > 1_000 ? 7 : undefined });
    if (width === 1_000) yield fasterBy(row, 4);
    else {
      const text = `under 5x the small case (${smallMs.toFixed(0)} ms) and 200 MB`;
      yield { ...row, target: { text, met: row.ms < 5 * smallMs && (row.mb ?? 0) < 200 } };
    }
  }

  using long = twins(rig, chain(900));
  yield compare(rig, {
    ...long,
    name: "`complete`, a chain of 900",
    args: (sample) => completing(`s${sample}`),
  });
  using longer = twins({ ...rig, reference: undefined }, chain(10_000));
  yield compare(rig, {
    ours: longer.ours,
    name: "`complete`, a chain of 10,000",
    args: (sample) => completing(`s${sample}`),
  });

  const { files, prefix } = nested();
  using deep = twins(rig, files);
  yield compare(rig, {
    ...deep,
    name: "`complete`, nested 8 deep",
    args: (
      sample,
      call,
    ) => (sample && call(...choosing(`${prefix}review`, "revise")), completing(`${prefix}work`)),
  });

  using laps = twins(rig, loop(), [
    INIT,
    ...range(1_000).flatMap(() => [completing("work"), choosing("review", "revise")]),
  ]);
  yield compare(rig, {
    ...laps,
    name: "`complete`, after 1,000 laps",
    args: (sample, call) => (sample && call(...choosing("review", "revise")), completing("work")),
  });
}
