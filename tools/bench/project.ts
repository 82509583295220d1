/**
 * The verbs that work on a whole project or a whole run, at a usual size and at ten times that or more.
 *
 * @module
 */
import { initRun, Project } from "../../mod.ts";
import { SLUG, twins } from "./calls.ts";
import { compare, type Rig, type Row, Scratch } from "./rig.ts";
import { loop, map, range, toYaml } from "./workflows.ts";

const FEW = 5;

const count = (amount: number): string => amount.toLocaleString("en");

export async function* benchProject(rig: Rig): AsyncGenerator<Row> {
  for (const runs of [50, 500]) {
    const starts = range(runs).map((index) => ["init", "--slug", `run${index}`, "--workflow", "main.yaml"]);
    using both = twins(rig, loop(), []);
    for (const args of starts) {
      await initRun(new Project(both.ours.root), { slug: args[2], workflow: "main.yaml" });
      if (rig.reference) both.reference.run([...rig.reference, ...args]);
    }
    yield compare(rig, { ...both, name: `\`runs\`, ${runs} runs`, args: () => ["runs"], samples: FEW });
    yield compare(rig, {
      ours: both.ours,
      name: `\`report --all\`, ${runs} runs`,
      args: () => ["report", "--all"],
      samples: FEW,
    });
  }

  for (const files of [5_000, 50_000]) {
    using ours = new Scratch();
    for (const index of range(files)) {
      ours.write(`packages/p${index % 500}/src/f${index}.${index % 10 ? "ts" : "yaml"}`, "key: value\n");
    }
    ours.run([...rig.maestro, "install", "claude-code", "--stack", "none"]);
    yield compare(rig, {
      ours,
      name: `\`workflows\`, the pack among ${count(files)} files`,
      args: () => ["workflows"],
      samples: FEW,
    });
    yield compare(rig, {
      ours,
      name: `\`install\` again, among ${count(files)} files`,
      args: () => ["install"],
      samples: FEW,
    });
  }

  for (const files of [5_000, 50_000]) {
    const step = "{ id: test, type: script, run: ['true'], isolate: worktree, inputs: { commit: HEAD } }";
    using ours = new Scratch({ "shop/main.yaml": `nodes: [${step}]`, "shop/.maestro/workflows/.keep": "" });
    for (const index of range(files)) ours.write(`shop/src/p${index % 500}/f${index}.ts`, `// ${index}\n`);
    const git = ["git", "-C", "shop", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]]) {
      ours.run([...git, ...args]);
    }
    yield compare(rig, {
      ours,
      name: `A script in a clean checkout of ${count(files)} files`,
      args: (sample) => ["--root", "shop", "run", "main.yaml", "--slug", `run${sample}`],
      samples: FEW,
    });
  }

  for (const laps of [100, 1_000]) {
    using ours = new Scratch(loop());
    const { driver } = await initRun(new Project(ours.root), { slug: "bench", workflow: "main.yaml" });
    for (const _ of range(laps)) {
      await driver.send({ type: "complete", step: "work", outputs: { verdict: "pass" }, via: "lead" });
      await driver.send({ type: "decide", step: "review", option: "revise", via: "lead" });
    }
    const verbs = { log: [], report: [], rewind: ["--to", "review"] };
    for (const [verb, flags] of Object.entries(verbs)) {
      yield compare(rig, {
        ours,
        name: `\`${verb}\`, ${count(laps)} laps`,
        args: () => [verb, ...SLUG, ...flags],
        samples: FEW,
      });
    }
  }
}

export function* benchRunner(rig: Rig): Generator<Row> {
  const run = (sample: number): string[] => ["run", "main.yaml", "--slug", `run${sample}`];
  const sleep = (id: string, seconds: number, ...needs: string[]) => ({
    id,
    type: "script",
    run: ["sleep", String(seconds)],
    needs,
  });
  // In waves this would take 7 s.
  const steps = [
    sleep("a", 3),
    sleep("b", 1),
    sleep("c", 3, "b"),
    sleep("d", 0.5, "a"),
    sleep("e", 1, "c", "d"),
  ];
  using dag = new Scratch({ "main.yaml": toYaml({ nodes: [{ id: "all", type: "dag", steps }] }) });
  const row = compare(rig, {
    ours: dag,
    name: "`run`, an uneven dag with a critical path of 5 s",
    args: run,
    samples: 1,
  });
  yield { ...row, target: { text: "critical path plus 10%", met: row.ms <= 5_500 } };

  const bodies = {
    "built-ins": { id: "do", type: "builtin", call: "set", with: { n: "${loop.item}" } },
    scripts: { id: "do", type: "script", run: ["true"] },
  };
  for (const [kind, step] of Object.entries(bodies)) {
    for (const items of [1_000, 10_000]) {
      using ours = new Scratch(map(items, step));
      yield compare(rig, { ours, name: `\`run\`, a map of ${count(items)} ${kind}`, args: run, samples: 1 });
    }
  }
}

export function* benchCollections(rig: Rig): Generator<Row> {
  let seed = 7;
  // Word frequencies fall off steeply, as they do in prose.
  const word = (): string =>
    `w${Math.floor(20_000 * ((seed = seed * 48271 % 2147483647) / 2147483647) ** 4).toString(36)}`;
  const ingest = {
    id: "file",
    type: "builtin",
    call: "ingest_to_collection",
    with: { collection: "logs", path: "${loop.item}" },
  };
  for (const documents of [1_000, 10_000]) {
    using ours = new Scratch({
      "main.yaml": toYaml({ nodes: [{ id: "each", type: "map", over: "uploads/*", steps: [ingest] }] }),
    });
    for (const index of range(documents)) ours.write(`uploads/${index}.txt`, range(200).map(word).join(" "));
    const call = (...args: string[]): number => ours.run([...rig.maestro, ...args]).ms;
    call("collections", "create", "logs");
    yield { name: `Ingest ${count(documents)} documents`, ms: call("run", "main.yaml") };
    const search = (): string[] => ["collections", "search", `${word()} ${word()}`];
    yield { name: `First search of ${count(documents)}, which builds the index`, ms: call(...search()) };
    yield compare(rig, { ours, name: `Search ${count(documents)} documents`, args: search, samples: FEW });
  }
}
