// The ledgers were written by the Python reference (commit 44e6163) while it ran workflows/main.yaml.
// Each case goes on with replies that the reference was given too, and expects the end that it reached.
import { deepEqual, equal } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";

const fixture = (path: string) => Deno.readTextFileSync(new URL(path, import.meta.url));

const APPROVE = "polish[words]/edit/approve";
const CHECK = "polish[links]/check";
const choose = (step, option) => ["gate-record", "--step", step, "--option", option];
const drafted = ["complete", "--step", "draft", "--outputs", '{"ready":true}'];
const titled = ["complete", "--step", "polish[words]/edit/retitle", "--outputs", '{"title":"Marées"}'];
const checked = ["complete", "--step", CHECK, "--exit-code", "0", "--stdout", '{"count":4}'];
const published = { action: "done", outputs: { title: "tides - Marées", links: 4 } };

const CASES = {
  inner_gate: {
    waiting: { [APPROVE]: undefined },
    replies: [[...choose(APPROVE, "redo"), "--input", "Shorter"], titled, choose(APPROVE, "keep")],
    end: published,
  },
  failed_step: {
    waiting: { draft: "fail" },
    replies: [choose("draft", "retry"), drafted, checked, titled, choose(APPROVE, "keep")],
    end: published,
  },
  failed_branch: {
    waiting: { [APPROVE]: undefined, polish: "branch_fail" },
    replies: [choose("polish", "retry"), checked, choose(APPROVE, "keep")],
    end: published,
  },
  visit_cap: {
    waiting: { draft: "exhausted" },
    replies: [choose("draft", "abort")],
    end: { action: "failed", outputs: undefined },
  },
};

for (const [name, { waiting, replies, end }] of Object.entries(CASES)) {
  Deno.test(`an imported run ends as it did in the reference: ${name}`, async () => {
    const ledger = fixture(`ledgers/${name}.txt`);
    using project = new TestProject({
      "main.yaml": fixture("workflows/main.yaml"),
      "edit.yaml": fixture("workflows/edit.yaml"),
      ".maestro/runs/old/state.yaml": ledger,
    });
    const call = (...args) => project.json(...args, "--slug", "old");

    const { mode, cursors, validations, backup } = await call("upgrade-run", "--apply");
    equal(mode, "compatible-rebase");
    deepEqual(validations, []);
    deepEqual(cursors, Object.keys(waiting));
    equal(project.read(backup), ledger);

    let served = await call("next");
    deepEqual([served.action, served.synthesized], ["ask_gate", waiting[served.step]]);
    for (const reply of replies) served = await call(...reply);
    deepEqual({ action: served.action, outputs: served.outputs }, end);
  });
}
