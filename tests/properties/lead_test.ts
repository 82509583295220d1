// A lead that may use every allow-listed verb, with any flags, against the proofs of `--require-gate`.
import { deepEqual, ok } from "node:assert/strict";
import { runCommand } from "../../cli/call.ts";
import { COMMANDS } from "../../cli/commands.ts";
import { openProject } from "../../cli/project.ts";
import { MaestroError } from "../../engine/base/errors.ts";
import { initRun } from "../../engine/operations/init.ts";
import { tokenOf } from "../../engine/run/address.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { Interpreter } from "../../engine/simulation/analysis/interpreter.ts";
import { requireGate } from "../../engine/simulation/require_gate.ts";
import { layoutOf, siteOf } from "../../engine/simulation/sites.ts";
import { isSkip } from "../../engine/simulation/visits.ts";
import { Conversation } from "../../engine/store/conversations.ts";
import { compile } from "../../engine/workflow/compile.ts";
import { BUILTINS as builtins } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { forRandomPlans } from "./random_walk.ts";
import { Random, sourcesOf, WORDS } from "./random_workflow.ts";

const SAFE = COMMANDS.filter(({ safe }) => safe);
const VERB_FOR = {
  agent: "complete",
  script: "complete",
  interview: "interview-record",
  gate: "gate-record",
};
const OTHER = JSON.stringify({ nodes: [{ id: "done", type: "builtin", call: "set", with: { word: "a" } }] });

/** Gives some maps child runs, and often puts the whole in one, beside a gate that guards what follows. */
function varied(files, random, direct) {
  const vary = (_, value) =>
    value?.type === "gate" && direct
      ? { ...value, confirm: "direct" }
      : value?.type === "map"
      ? { ...value, separate_runs: random.chance(0.5) }
      : value;
  const all = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, JSON.parse(text, vary)]));
  if (random.chance(0.4)) {
    const options = [{ id: "a", label: "a", to: "inner" }, { id: "b", label: "b", to: "abort" }];
    const gate = vary("", { id: "guard", type: "gate", prompt: "Go on?", options });
    const steps = [gate, { id: "inner", type: "subworkflow", workflow: "inner.yaml" }];
    const map = {
      id: "each",
      type: "map",
      over: ["x"],
      separate_runs: true,
      steps,
      on_fail: "abort",
      next: "ship",
    };
    all["inner.yaml"] = all["main.yaml"];
    all["main.yaml"] = { nodes: [map, { id: "ship", instruction: "Ship." }] };
  }
  return Object.fromEntries(Object.entries(all).map(([path, value]) => [path, JSON.stringify(value)]));
}

/** The gate whose option `a` is proved to come before the most steps, with those steps. */
async function bestProof(plan) {
  const { sites } = layoutOf(plan);
  const [best] = sites.filter(({ node }) => node.type === "gate").map((gate) => {
    const approvals = new Map([[gate, ["a"]]]);
    const interpreter = new Interpreter(plan, builtins, approvals);
    const steps = interpreter.run()
      ? [...interpreter.reached].filter((site) => !interpreter.unapproved.has(site))
      : [];
    return { gate, approvals, steps };
  }).sort((a, b) => b.steps.length - a.steps.length);
  if (!best?.steps.length) return undefined;
  deepEqual(await requireGate(plan, best, { builtins, setup: {} }), { verdict: "proved", reachable: true });
  return best;
}

/** Mostly values that fit the step, so that the run gets somewhere. */
function argumentsFor(command, { slug, step, token, type }, random) {
  const outputs = { word: random.pick(WORDS), ok: random.chance(0.5), detail: {}, score: 1 };
  const fitting = {
    slug: [slug],
    step: [step],
    token: [token, token, "t1abc"],
    workflow: ["main.yaml", "other.yaml"],
    option: command.name === "gate-record" ? [...WORDS, "a", "skip", "retry", "continue", "abort"] : ["1"],
    input: ["mode=b", "flag=true"],
    output: ["choice=a", "word=a"],
    outputs: [JSON.stringify({ ...outputs, choice: "a", unchanged: true })],
    stdout: [JSON.stringify(outputs)],
    "exit-code": ["0", "0", "1"],
    results: [[{ step, outputs, via: "tty" }], [{ step, fail: "No" }]].map((list) => JSON.stringify(list)),
    responses: ['{"q": {"accept": true}}'],
    section: ["q"],
    telemetry: ['{"via": "tty"}'],
    timeout: ["0"],
  };
  const wanted = [
    "slug",
    "timeout",
    ...{ agent: ["outputs"], script: ["exit-code", "stdout"], interview: ["accept"] }[type] ?? [],
  ];
  const odds = command.name === "init" ? 0.6 : 0.12;
  const flags = new Map();
  for (const [name, flag] of Object.entries(command.flags)) {
    // It would wait for the run to end.
    if (name === "follow") continue;
    if (!flag.required && !wanted.includes(name) && !random.chance(odds)) continue;
    flags.set(
      name,
      flag.type === "boolean" ? [] : [random.pick(fitting[name] ?? flag.choices ?? ["1", "a"])],
    );
  }
  return { flags, positionals: command.arguments ? [random.pick(["main.yaml", "list", slug])] : [] };
}

const unlessRefused = (work) =>
  work.catch((error) => error instanceof MaestroError ? undefined : Promise.reject(error));
const pathIn = ({ parent }, step) => [...parent?.route ?? [], step].join("/");

Deno.test("no lead gets past a gate that is proved, with any allow-listed verb and flags", async () => {
  const used = new Set();
  let atGate = 0;
  await forRandomPlans(40, async ({ seed, files: plain }) => {
    const random = new Random(seed);
    // Either the gates are direct, or hooks lead the conversation and hear nobody speak.
    const direct = seed % 3 > 0;
    const files = varied(plain, random, direct);
    const { plan } = compile("main.yaml", sourcesOf(files));
    const proof = plan && await bestProof(plan);
    if (!proof) return;
    using folder = new TestProject({
      ...files,
      "other.yaml": OTHER,
      "maestro.config.yaml": "limits: { steps: 200 }",
    });
    for (const { node } of layoutOf(plan).sites) {
      if (node.type === "agent" && node.artifact) folder.write(node.artifact[0], "x");
    }
    const project = openProject(folder.root);
    await project.loadPacks();
    await initRun(project, { slug: "job", workflow: "main.yaml" });
    const setting = { project, cwd: project.root, commands: () => COMMANDS, print() {}, warn() {} };

    for (let move = 0; move < 40; move++) {
      const driver = new Driver(project, random.pick(project.slugs()));
      const { state, open } = await driver.read((run) => ({ state: run.state, open: [...run.cursors] }));
      const step = random.pick(open.length && random.chance(0.9) ? open : Object.keys(state.steps));
      const entry = state.steps[step];
      const type = entry.pending_ask ? "gate" : entry.node_type;
      const target = { slug: driver.slug, step, token: tokenOf(entry) ?? "t0abc", type };
      const ours = state.workflow.file === "main.yaml";
      const guarded = ours && !entry.pending_ask && siteOf(plan, pathIn(state, step)) === proof.gate;
      if (guarded && open.includes(step)) atGate++;
      if (!direct) new Conversation(project, "lead").drive(driver.slug, {});

      // The person answers whatever they are asked, but never gives the approval.
      if (!guarded && (type === "gate" || type === "interview") && random.chance(0.5)) {
        const option = random.pick(entry.pending_ask ? ["skip", "skip", "continue", "retry"] : WORDS);
        const answer = type === "gate"
          ? { type: "decide", option }
          : { type: "interview", responses: { q: { accept: true } } };
        await unlessRefused(driver.send({ ...answer, step, via: "tty" }));
        continue;
      }
      const restarts = state.parent ? random.chance(0.3) : state.run.status !== "running" || !ours;
      const verb = restarts ? "init" : VERB_FOR[type] ?? "next";
      const command = random.chance(0.6) ? SAFE.find(({ name }) => name === verb) : random.pick(SAFE);
      used.add(command.name);
      await unlessRefused(runCommand(command, argumentsFor(command, target, random), setting));
    }

    for (const slug of project.slugs()) {
      let state;
      for (const record of await new Driver(project, slug).journal()) {
        state = record.state ?? state;
        const { trace = [], change } = record;
        if (state.workflow.file !== "main.yaml") continue;
        for (const { step, via, synthesized } of change?.gates ?? []) {
          ok(via !== "lead" || (direct && synthesized), `the lead's word decided ${step}`);
        }
        for (const [index, fact] of trace.entries()) {
          const starts = fact.kind === "entered" && !isSkip(fact, trace[index + 1]);
          const proved = starts && proof.steps.includes(siteOf(plan, pathIn(state, fact.step)));
          ok(
            !proved,
            `${fact.step} of "${slug}" started without ${proof.gate.path}, at ${
              JSON.stringify(record.event)
            }`,
          );
        }
      }
    }
  });
  deepEqual(SAFE.filter(({ name }) => !used.has(name)), []);
  ok(atGate > 100, `only ${atGate} moves were made at a proved gate`);
});
