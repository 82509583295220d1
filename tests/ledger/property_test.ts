// Random runs on two clones, with real git commands between their steps.
import { deepEqual, equal, ok } from "node:assert/strict";
import { seeded } from "../store/faults.ts";
import { type Clone, started } from "./support.ts";

const SEEDS = Number(Deno.env.get("MAESTRO_SEEDS") ?? 4);

/** The answers that were given, to show that the seeds reach failures, gates and loops. */
const seen = new Set<string>();

/** Steps in a row, of which some are containers, to a depth of two. */
function randomSteps(random, depth) {
  const count = depth ? 1 + Math.floor(random() * 2) : 3;
  return Array.from({ length: count }, (_, index) =>
    routed(
      randomStep(random, depth, `s${depth}${index}`),
      `s${depth}${Math.max(0, index - 1)}`,
      index + 1 < count ? `s${depth}${index + 1}` : "end",
    ));
}

function randomStep(random, depth, id) {
  const kind = depth > 1 ? 3 : Math.floor(random() * (depth ? 9 : 3.5));
  if (kind === 0 && !depth) {
    const branches = ["x", "y"].map((id) => ({
      id,
      start: `s${depth + 1}0`,
      steps: randomSteps(random, depth + 1),
    }));
    return { id, type: "parallel", branches };
  }
  if (kind === 1) {
    return { id, type: "map", over: [0, 1, 2], concurrency: 2, steps: randomSteps(random, depth + 1) };
  }
  if (kind === 0 || kind === 2) {
    const needs = [[], [], ["d0"], ["d0", "d1"]];
    return {
      id,
      type: "dag",
      steps: needs.map((needs, index) => ({ id: `d${index}`, needs, instruction: "Work", outputs: ["by"] })),
    };
  }
  if (random() < 0.35) return { id, type: "gate", prompt: "Go on?" };
  return { id, instruction: "Work", outputs: ["by"] };
}

/** A gate can send the run back over the step before it, which may be a container. */
function routed(step, back, next) {
  if (step.type !== "gate") return { ...step, next };
  return {
    ...step,
    options: [{ id: "go", label: "Go", to: next }, { id: "again", label: "Again", to: back }],
  };
}

/** Each gives what brings the checkout back, if anything must. */
const UPHEAVALS: ((clone: Clone) => unknown)[] = [
  (clone) => void clone.commit(),
  (clone) => void clone.git("clean", "-fdx"),
  (clone) => void (clone.git("add", "-A"), clone.git("reset", "--hard")),
  (clone) => void (clone.commit(), clone.git("reset", "--hard", "HEAD~")),
  ...["-u", "--all"].map((flag) => (clone) =>
    clone.git("stash", flag).startsWith("Saved") ? () => clone.git("stash", "pop") : undefined
  ),
  (clone) => {
    clone.commit().git("checkout", "-q", "--detach", clone.git("rev-list", "--max-parents=0", "HEAD"));
    return () => clone.git("checkout", "-q", "main");
  },
];

async function doneIn(clone: Clone) {
  const { steps } = await clone.state();
  const done = Object.entries(steps).filter(([, { status, node_type }]) =>
    status === "done" && node_type === "agent"
  );
  return new Map(done.map(([step, { outputs }]) => [step, outputs.by]));
}

async function play(seed: number, overlap: boolean) {
  const random = seeded(seed * 7919 + 13);
  random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  using one = await started(JSON.stringify({ nodes: randomSteps(random, 0) }));
  using two = one.clone();
  const clones = [one, two];
  const worked = new Map<string, string[]>();
  let choices = 0;

  const settle = async (clone) => {
    for (let action; (action = await clone.next()).synthesized === "diverged"; choices++) {
      ok(overlap, `asked about ${action.step}, which only one clone moved`);
      await clone.report({ type: "decide", step: action.step, option: pick(["ours", "theirs"]) });
    }
  };
  /** By step: the last record that moved it. A clone that lacks that record would do the same step again. */
  const lastMoves = new Map<string, string>();
  const moves: string[] = [];
  let laps = 0;
  const knownTo = async (clone) => new Set((await clone.driver.journal()).map(({ id }) => id));
  const work = async (clone) => {
    const { run, steps } = await clone.state();
    const known = await knownTo(clone);
    const isFree = (step) => !lastMoves.has(step) || known.has(lastMoves.get(step));
    const step = pick(run.cursors.filter((step) => overlap || isFree(step)));
    if (!step) return;
    const { pending_ask, node_type, visits } = steps[step];
    if (pending_ask) {
      await clone.report({ type: "decide", step, option: "retry" });
      seen.add("retry");
    } else if (node_type === "gate") {
      const option = laps < 3 && random() < 0.5 ? "again" : "go";
      laps += Number(option === "again");
      await clone.report({ type: "decide", step, option });
      seen.add(option);
    } else if (random() < (steps[step].attempts ? 0.6 : 0.2)) {
      await clone.report({ type: "fail", step, reason: "No luck" });
    } else {
      const by = `${clones.indexOf(clone)}:${worked.get(step)?.length ?? 0}`;
      ok(overlap || laps || (visits === 1 && !worked.has(step)), `${step} was done twice`);
      worked.set(step, [...worked.get(step) ?? [], by]);
      await clone.complete(step, { by });
    }
    moves.push((await clone.state()).head);
    lastMoves.set(step, moves.at(-1)!);
  };
  const pull = async (clone, other) => {
    const [mine, theirs] = [await doneIn(clone), await doneIn(other)];
    const known = [...await knownTo(clone), ...await knownTo(other)];
    clone.pull(other, pick(["--no-rebase", "--rebase"]));
    await settle(clone);
    const [after, knownAfter] = [await doneIn(clone), await knownTo(clone)];
    ok(moves.every((id) => knownAfter.has(id) || !known.includes(id)), "a record was lost in a merge");
    // A lap clears the steps that it enters again.
    for (const step of overlap || laps ? [] : [...mine.keys(), ...theirs.keys()]) {
      ok(after.has(step), `${step} was lost in a merge`);
    }
  };

  for (let turn = 0; (await one.state()).run.status === "running"; turn++) {
    ok(turn < 800, "the run is stuck");
    const [clone, other] = random() < 0.5 ? [one, two] : [two, one];
    const dice = random();
    if (dice < 0.55) await work(clone);
    else if (dice < 0.7) await pull(clone, other);
    else if (dice < 0.8) {
      // Both pull before either has merged.
      clone.pull(other);
      other.pull(clone);
      for (const each of clones) await settle(each);
    } else {
      const before = await doneIn(clone);
      const back = pick(UPHEAVALS)(clone);
      deepEqual(await doneIn(clone), before);
      await work(clone);
      back?.();
      await settle(clone);
    }
  }
  for (let round = 0; round < 2; round++) for (const [a, b] of [clones, [two, one]]) await pull(a, b);
  const done = await doneIn(one);
  deepEqual(await doneIn(two), done);
  using three = two.clone();
  deepEqual(await doneIn(three), done);
  for (const [step, by] of done) ok(worked.get(step)!.includes(String(by)), step);
  if (overlap) return choices;
  equal((await three.next()).action, "done");
  deepEqual(done, new Map(Array.from(worked, ([step, by]) => [step, by.at(-1)])));
  const reports = (await three.driver.journal()).filter(({ event }) => event.type === "decide");
  equal((await three.state()).gates.length, reports.length);
  return choices;
}

Deno.test("clones that do different steps lose and repeat none, whatever git does, and are never asked", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    await play(seed, false).catch((cause) => Promise.reject(new Error(`Seed ${seed}`, { cause })));
  }
  deepEqual([...seen].sort(), ["again", "go", "retry"]);
});

Deno.test("clones that may do the same steps agree in the end, by a person's choices", async () => {
  let choices = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    choices += await play(seed, true).catch((cause) => Promise.reject(new Error(`Seed ${seed}`, { cause })));
  }
  ok(choices > 0);
});
