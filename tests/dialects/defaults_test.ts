// What the dialects leave unsaid, or say by reference.
import { deepEqual, equal } from "node:assert/strict";
import { nodesOf } from "../language/support.ts";
import { started } from "../support/driver.ts";
import { dag, jsonSteps, skills } from "./support.ts";

Deno.test("a skill with scripts/run.py and no entry_script is a script", () => {
  const files = { ...skills({ count: null }), ".agents/skills/count/scripts/run.py": "print(3)" };
  const [{ body }] = nodesOf({ "w.yaml": dag("\n  - {id: a, skill: count}"), ...files });
  deepEqual([body.nodes[0].type, body.nodes[0].run], ["script", ["python3", "scripts/run.py"]]);
});

Deno.test("a gate shows the results and the files of the map that summary_from refers to", async () => {
  const pick = {
    type: "agent",
    name: "pick",
    prompt: "Label {f}.",
    outputs: { label: "str" },
    out: "labels/{f}.txt",
  };
  using run = await started(
    jsonSteps([
      { type: "map", name: "labels", over: "uploads/*", as: "f", do: [pick] },
      { type: "gate", title: "Right?", summary_from: "{steps.labels.outputs}" },
    ]),
    { "uploads/a.md": "Rent." },
  );
  run.write("labels/uploads/a.md.txt", "housing");
  const gate = await run.complete((await run.next()).step, { label: "housing" });
  equal(gate.prompt, 'Right?\n\n[{"label": "housing"}]');
  deepEqual(gate.show, ["labels/uploads/a.md.txt"]);
});

Deno.test("a gate shows the value that summary_from refers to, and the file if it names one", async () => {
  using run = await started(
    jsonSteps([
      { type: "agent", name: "draft", prompt: "Draft.", outputs: { text: "str", file: "str" } },
      { type: "gate", name: "one", title: "Right?", summary_from: "{steps.draft.text}" },
      { type: "gate", title: "And?", summary_from: "{steps.draft.file}" },
    ]),
    { "a.md": "A." },
  );
  const text = "A long [draft] * ".repeat(400);
  equal((await run.complete("draft", { text, file: "a.md" })).prompt, `Right?\n\n${text}`);
  deepEqual((await run.decide("one", "approve")).show, ["a.md"]);
});

Deno.test("a native gate names its missing file, whatever its prompt looks like", async () => {
  const asked = async (key) => {
    using run = await started(
      `inputs: { file: { default: a.md } }\nnodes: [{ id: g, type: gate, prompt: "Right?\\n\\n\${inputs.file}", ${key}: "\${inputs.file}", options: [{ id: ok, label: OK, to: end }] }]`,
    );
    return (await run.next()).prompt;
  };
  equal(await asked("show"), "Right?\n\na.md\nNot shown: a.md is missing");
  equal(await asked("show_if_present"), "Right?\n\na.md");
});
