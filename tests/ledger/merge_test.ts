// Two clones that move one run.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { refused } from "../support/driver.ts";
import { started } from "./support.ts";

const BRANCHES = `nodes:
  - id: p
    type: parallel
    next: ship
    branches:
      - { id: api, start: a, steps: [{ id: a, instruction: A, outputs: [v], next: b }, { id: b, instruction: B }] }
      - { id: web, start: a, steps: [{ id: a, instruction: A, outputs: [v] }] }
  - { id: ship, instruction: Ship }`;

Deno.test("different branches merge, a worker in flight keeps its token, and the log has both sides", async () => {
  using one = await started(BRANCHES);
  using two = one.clone();
  await one.complete("p[api]/a", { v: 1 });
  const { token } = (await one.state()).steps["p[api]/b"];
  await two.complete("p[web]/a", { v: 2 });
  one.pull(two);
  equal((await one.report({ type: "complete", step: "p[api]/b", token, outputs: {} })).step, "ship");
  two.pull(one, "--rebase");
  equal((await two.next()).step, "ship");
  match(await two.text("log"), /p\[api\]\/a +done[^]*p\[web\]\/a +done[^]*Merged/);
  await two.text("rewind", "--to", "p[api]/b");
  deepEqual((await two.state()).run.cursors.includes("p[api]/b"), true);
});

Deno.test("the tokens that two clones spent add up", async () => {
  using one = await started(BRANCHES);
  const spend = (clone, step, input_tokens) =>
    clone.report({ type: "complete", step, outputs: { v: 1 }, telemetry: { input_tokens } });
  await spend(one, "p[api]/a", 100);
  using two = one.clone();
  await spend(one, "p[api]/b", 20);
  await spend(two, "p[web]/a", 3);
  one.pull(two);
  equal((await one.state()).run.tokens, 123);
});

Deno.test("clones that each merge the other's last branch settle, and go on as one", async () => {
  using one = await started(BRANCHES);
  await one.complete("p[api]/a", { v: 1 });
  using two = one.clone();
  await one.complete("p[api]/b");
  await two.complete("p[web]/a", { v: 2 });
  one.pull(two);
  two.pull(one);
  for (const clone of [one, two]) equal((await clone.next()).step, "ship");
  one.pull(two);
  two.pull(one);
  for (const clone of [one, two]) {
    await clone.next();
    equal(clone.git("status", "--porcelain"), "");
  }
  await two.complete("ship");
  one.pull(two);
  equal((await one.next()).action, "done");
});

for (const [option, v] of [["ours", 1], ["theirs", 2]]) {
  Deno.test(`on the same step a person chooses (${option}), and the work beside it stays`, async () => {
    using one = await started(BRANCHES);
    using two = one.clone();
    await one.complete("p[web]/a", { v: 1 });
    await two.complete("p[web]/a", { v: 2 });
    await two.complete("p[api]/a", { v: 3 });
    one.pull(two);
    const gate = await one.next({ peek: false });
    deepEqual([gate.action, gate.step, gate.synthesized], ["ask_gate", "p[web]/a", "diverged"]);
    match(gate.prompt, /Ours: .*"v":1[^]*Theirs: .*"v":2/);
    match(await one.text("status"), /two clones have moved p\[web\]\/a/);
    await refused(one.report({ type: "decide", step: gate.step, option: "both" }), /"ours" or "theirs"/);
    const args = ["--step", gate.step, "--token", gate.token, "--option", String(option)];
    equal((await one.json("gate-record", ...args)).step, "p[api]/b");
    two.pull(one);
    for (const clone of [one, two]) {
      const { steps, run } = await clone.state();
      deepEqual([steps["p[web]/a"].outputs.v, steps["p[api]/a"].outputs.v, run.cursors], [v, 3, [
        "p[api]/b",
      ]]);
    }
  });
}

Deno.test("the decision that does not stand is no longer among the run's decisions", async () => {
  using one = await started(`nodes:
  - { id: g, type: gate, prompt: Go?, options: [{ id: go, label: Go, to: end }, { id: wait, label: Wait, to: w }] }
  - { id: w, instruction: Wait }`);
  using two = one.clone();
  await one.report({ type: "decide", step: "g", option: "go" });
  await two.report({ type: "decide", step: "g", option: "wait" });
  one.pull(two);
  equal((await one.next()).synthesized, "diverged");
  equal((await one.report({ type: "decide", step: "g", option: "theirs" })).step, "w");
  deepEqual((await one.state()).gates.map(({ option }) => option), ["wait"]);
});

Deno.test("child runs that both clones started are one, and share their parent's plan", async () => {
  using one = await started(
    "nodes: [{ id: m, type: map, over: [x, y], separate_runs: true, steps: [{ id: s, instruction: Unusual }] }]",
  );
  using two = one.clone();
  for (const [clone, item] of [[one, "x"], [two, "y"]] as const) {
    await clone.next({ peek: false });
    await clone.json("complete", "--slug", `demo--m--${item}`, "--step", "s");
  }
  one.pull(two);
  equal((await one.next({ peek: false })).action, "done");
  equal(one.shared().split("Unusual").length, 2);
  using three = one.clone();
  equal((await three.json("next", "--slug", "demo--m--y")).action, "done");
});

Deno.test("lessons from different runs merge with no conflict, and all count", async () => {
  using one = await started('nodes: [{ id: a, instruction: "${memory.knowledge.review}" }]');
  const learn = (clone, slug) => {
    const lessons = [{ domain: "review", key: "cite", text: "Cite the line." }];
    clone.write(`.maestro/memory/incoming/${slug}.json`, JSON.stringify({ slug, lessons }));
    return clone.text("builtin", "consolidate_memory");
  };
  await learn(one, "first");
  using two = one.clone();
  await Promise.all([learn(one, "second"), learn(two, "third")]);
  one.pull(two);
  await one.json("init", "--slug", "later", "--workflow", "main.yaml");
  ok((await one.json("next", "--slug", "later", "--inline-prompts")).prompt.includes("Cite the line."));
});

Deno.test("the lead's word cannot drop a person's own decision for that of another clone", async () => {
  using one = await started(`nodes:
  - { id: g, type: gate, confirm: direct, prompt: Go?, options: [{ id: go, label: Go, to: ship }, { id: wait, label: Wait, to: w }] }
  - { id: w, instruction: Wait }
  - { id: ship, instruction: Ship }`);
  using two = one.clone();
  await one.report({ type: "decide", step: "g", option: "wait", via: "tty" });
  await two.report({ type: "decide", step: "g", option: "go", via: "tty" });
  one.pull(two);
  equal((await one.next()).confirm, "direct");
  await refused(one.report({ type: "decide", step: "g", option: "theirs" }), /directly from a person/);
  equal((await one.report({ type: "decide", step: "g", option: "ours", via: "tty" })).step, "w");
});
