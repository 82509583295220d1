// Counts what scripts really do under the runner, in every container and under every failure policy.
import { deepEqual, equal, ok } from "node:assert/strict";
import { initRun } from "../../engine/operations/init.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { driveRun } from "../../engine/runtime/runner/runner.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";
import { Random } from "./random_workflow.ts";

const CONTAINERS = ["map", "child runs", "parallel", "race", "dag", "subworkflow"];
const LANE_POLICIES = ["fail_all", "continue", "ask"];
const STEP_POLICIES = ["ask", "continue", "abort", "abort-run"];

/** Writes a workflow, and works out by itself how often each piece of work is due. */
class Author {
  readonly files = {};
  /** By script and item: how often it runs if nothing is cut short. */
  readonly due = new Map<string, number>();
  /** Whether a policy may end work that is under way. */
  cutsShort = false;
  #count = 0;

  constructor(readonly random: Random) {}

  /** `lane` is a template, and `lanes` all that it comes to. A failing script fails in the first alone. */
  script(lane, lanes, on_fail = undefined) {
    const id = `s${this.#count++}`;
    const retries = this.random.between(0, 1);
    lanes.forEach((one, index) => this.due.set(`${id} ${one}`, on_fail && !index ? 1 + retries : 1));
    const ending = on_fail ? `[ ${lane} != ${lanes[0]} ]` : "true";
    // The pause keeps the others open while a failure is dealt with.
    const text = `echo ${id} ${lane} >> effects; ${ending} && sleep 0.2`;
    return { id, type: "script", run: ["sh", "-c", text], retries, on_fail: on_fail ?? "abort" };
  }

  /** `fill` gives the steps inside, the one that fails among them. */
  container(kind, policy, lane, lanes, fill) {
    const id = `c${this.#count++}`;
    const common = { id, on_fail: this.random.pick(["ask", "continue"]) };
    if (kind === "map" || kind === "child runs") {
      const items = ["x", "y"];
      const step = fill(`${lane}\${loop.${id}}`, lanes.flatMap((one) => items.map((item) => one + item)));
      this.cutsShort ||= policy === "fail_all";
      const separate_runs = kind === "child runs";
      return {
        ...common,
        type: "map",
        over: items,
        as: id,
        on_item_fail: policy,
        separate_runs,
        steps: [step],
      };
    }
    if (kind === "subworkflow") {
      this.files[`${id}.json`] = JSON.stringify({
        inputs: { lane: {} },
        nodes: [fill("${inputs.lane}", lanes)],
      });
      return { ...common, type: kind, workflow: `${id}.json`, inputs: { lane } };
    }
    const steps = [fill(lane, lanes), this.script(lane, lanes)];
    if (kind === "dag") {
      this.cutsShort ||= steps[0].on_fail === "abort";
      return {
        ...common,
        type: kind,
        steps: [...steps, { ...this.script(lane, lanes), needs: [steps[1].id] }],
      };
    }
    this.cutsShort ||= kind === "race" || policy === "fail_all";
    const branches = steps.map((step, index) => ({ id: `b${index}`, steps: [step] }));
    return {
      ...common,
      type: "parallel",
      branches,
      on_branch_fail: policy,
      join: kind === "race" ? "any" : "all",
    };
  }
}

async function check(seed, outer, policy, onFail, nests) {
  const random = new Random(seed);
  const author = new Author(random);
  author.cutsShort = onFail === "abort-run";
  const leaf = (lane, lanes) => author.script(lane, lanes, onFail);
  const inners = CONTAINERS.filter((kind) => !/parallel|race/.test(outer) || !/parallel|race/.test(kind));
  const nested = (lane, lanes) =>
    author.container(random.pick(inners), random.pick(LANE_POLICIES), lane, lanes, leaf);
  const node = author.container(outer, policy, "-", ["-"], nests ? nested : leaf);
  using folder = new TestProject({ ...author.files, "main.json": JSON.stringify({ nodes: [node] }) });
  await initRun(new Project(folder.root), { slug: "job", workflow: "main.json" });

  const ask = async ({ step }) => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    return { type: "decide", step, option: "skip", via: "tty" };
  };
  const drive = () => driveRun(new Driver(new Project(folder.root), "job"), { ask });
  // Two runners race, and a third comes when all is over.
  await Promise.all([drive(), drive()]);
  const { status } = await drive();

  const counts = new Map();
  for (const line of folder.read("effects").trim().split("\n")) counts.set(line, (counts.get(line) ?? 0) + 1);
  const context = `seed ${seed}: ${JSON.stringify([node, author.files])}`;
  ok(status === "done" || status === "failed", context);
  for (const [work, count] of counts) {
    ok(count <= author.due.get(work)!, `${work} ran ${count} times, ${context}`);
  }
  if (!context.includes('"separate_runs":true')) {
    deepEqual(new Project(folder.root).slugs(), ["job"], context);
  }
  if (author.cutsShort) return;
  equal(status, "done", context);
  deepEqual(counts, author.due, context);
}

for (const [index, container] of CONTAINERS.entries()) {
  Deno.test(`each attempt in a ${container} has its effect once, under every failure policy`, async () => {
    let seed = Number(Deno.env.get("MAESTRO_SEED") ?? 1) + 100 * index;
    for (const policy of /dag|subworkflow/.test(container) ? ["ask"] : LANE_POLICIES) {
      await Promise.all(
        STEP_POLICIES.flatMap((onFail) =>
          [false, true].map((nests) => check(seed++, container, policy, onFail, nests))
        ),
      );
    }
  });
}
