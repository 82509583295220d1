import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { COMMANDS } from "../../cli/commands.ts";
import { offeredTools } from "../../cli/mcp/tools.ts";
import { until } from "../host/support.ts";
import { TestProject } from "../support/cli.ts";

const FLOW = `inputs: { key: { secret: true } }
nodes:
  - { id: write, instruction: Write, next: ship }
  - { id: ship, type: gate, prompt: Ship?, options: [{ id: go, label: Go, to: end }, { id: no, label: No, to: write }] }
`;

Deno.test("log --follow tells each event once, masked, and ends with the run", async () => {
  using project = new TestProject({ "flow.yaml": FLOW });
  await project.text("init", "--slug", "s", "--workflow", "flow.yaml", "--input", "key=made-up-key");
  const child = project.spawn(["log", "--follow", "--json"]);
  let printed = "";
  const reading = (async () => {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) printed += text;
  })();
  await until(() => printed.includes('"entered"'));
  await project.text("note", "--text", "Use made-up-key\non two lines");
  for (const [index, option] of ["no", "go"].entries()) {
    await project.text("complete", "--step", "write");
    await until(() => printed.split('"waiting"').length === index + 2);
    await project.text("gate-record", "--step", "ship", "--option", option);
  }
  await Promise.all([reading, child.stdin.close(), child.stderr.cancel()]);
  equal((await child.status).code, 0);

  const entries = printed.trim().split("\n").map((line) => JSON.parse(line));
  const { timeline } = await project.json("log", "--slug", "s", "--json");
  deepStrictEqual(
    entries.filter(({ kind }) => kind !== "waiting"),
    timeline.map((one) => ({ slug: "s", ...one })),
  );
  deepStrictEqual(entries.filter(({ kind }) => kind === "waiting").map(({ step }) => step), ["ship", "ship"]);
  ok(printed.includes("on two lines") && !printed.includes("made-up-key"));
  match(await project.text("log", "--slug", "s", "--follow", "--last", "1"), /^[\d :-]+ The run is done\n$/);
});

Deno.test("a tool call cannot follow, since it would never answer", () => {
  const { properties } = offeredTools(COMMANDS).get("log").tool.inputSchema;
  ok("last" in properties && !("follow" in properties));
});
