import { deepEqual, equal, match } from "node:assert/strict";
import { TestProject } from "../support/cli.ts";
import { refused, started } from "../support/driver.ts";

const question = (id, more = {}) => ({
  id,
  title: `About ${id}`,
  question: `Which ${id}?`,
  why: "It shapes the work.",
  proposal: `The usual ${id}`,
  must_resolve: [`The ${id}`],
  ...more,
});
const queue = (...questions) =>
  JSON.stringify({
    schema_version: 2,
    questions,
    audit: { unresolved: questions.map(({ id }) => id), contradictions: [] },
  });

const QUEUED = `
nodes:
  - { id: ask, type: interview, questions_artifact: queue.json, artifact: decisions.json, batch_size: 12, next: again }
  - { id: again, type: gate, prompt: "\${steps.ask.outputs.summary}", options: [{ id: more, label: More, to: ask }] }`;

Deno.test("an interview is answered one section at a time through the CLI", async () => {
  using project = new TestProject({
    "main.yaml": `
nodes:
  - id: ask
    type: interview
    artifact: decisions.json
    context: For \${inputs.slug}
    sections: [{ id: goal, title: Goal, proposal: Be quick }, { id: users, title: Users, prompt: "Who is it for?" }]
outputs: { raised: "\${steps.ask.outputs.raised_count}" }`,
  });
  await project.json("init", "--slug", "demo", "--workflow", "main.yaml");
  const first = await project.json("next");
  deepEqual([first.action, first.section, first.context], ["ask_interview", "goal", "For demo"]);
  const brief = await project.json("interview-brief", "--step", "ask", "--section", "goal");
  deepEqual([brief.action, brief.agent_type], ["discuss", "discussant"]);
  match(brief.prompt, /Be quick/);

  const record = ["interview-record", "--step", "ask", "--section"];
  equal((await project.call([...record, "users", "--answer", "All"])).code, 4);
  const second = await project.json(...record, "goal", "--accept", "--raise", "- Offline?");
  deepEqual([second.confirmed, second.progress], [{ goal: "Be quick" }, { confirmed: 1, total: 2 }]);
  match((await project.call([...record, "users", "--accept"])).stderr, /no proposal to accept/);
  deepEqual((await project.json(...record, "users", "--answer", "Admins")).outputs, { raised: 1 });
  deepEqual(
    JSON.parse(project.read("decisions.json")).decisions.map((
      { id, answer, source },
    ) => [id, answer, source]),
    [
      ["goal", "Be quick", "accepted-proposal"],
      ["users", "Admins", "user-answer"],
      ["raised-1", "- Offline?", "user-raised"],
    ],
  );
});

Deno.test("a batch is all or nothing, may be partial, and rounds accumulate", async () => {
  const alternatives = [{ label: "Files", tradeoff: "Slower" }];
  using run = await started(QUEUED, {
    "queue.json": queue(question("store", { alternatives }), question("name")),
  });
  const answer = (responses) => run.report({ type: "interview", step: "ask", responses });
  equal((await run.next()).questions.length, 2);
  await refused(answer({ store: { option: 1 }, name: { answer: " " } }), /blank/);
  await refused(answer({ store: { option: 2 } }), /no alternative 2/);
  await refused(answer({ store: { accept: true, answer: "Both" } }), /2 kinds/);
  await refused(answer({ stor: { accept: true } }), /did you mean "store"/);
  deepEqual((await answer({ store: { option: 1 } })).questions.map(({ section }) => section), ["name"]);
  match((await answer({ name: { defer: "Later" } })).prompt, /2 answered.*1 deferred/);

  await refused(run.decide("again", "more"), /Cannot serve step "ask"/);
  run.write("queue.json", queue(question("colour")));
  await run.next();
  await answer({ colour: { assume: true, discussion: "Nobody minds" } });
  const { rounds, decisions } = JSON.parse(run.read("decisions.json"));
  deepEqual(rounds.map(({ question_ids }) => question_ids), [["store", "name"], ["colour"]]);
  deepEqual(decisions.map(({ source }) => source), ["chosen-alternative", "deferred", "assumption"]);
});

Deno.test("an interview never overwrites a file that is not its own", async () => {
  using run = await started(QUEUED, { "queue.json": queue(question("name")), "decisions.json": "My notes" });
  await refused(run.next(), /not a file of interview decisions/);
  equal(run.read("decisions.json"), "My notes");
});
