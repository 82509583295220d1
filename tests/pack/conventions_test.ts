// The pack as it is installed: its size, its scenarios, its proofs, and its steps against their skills.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { join } from "pathe";
import { parse } from "yaml";
import { REPO, TestProject } from "../support/cli.ts";
import { packFiles } from "./lead.ts";

const WORKFLOWS = Object.entries(packFiles()).filter(([path]) => !path.endsWith(".test.yaml"))
  .map(([path, text]) => ({ path, ...parse(text) }));

const SKILLS = Object.fromEntries(
  ["sdlc", "bootstrap", "standalone"].flatMap((group) => {
    const folder = join(REPO, "skills/core", group);
    return [...Deno.readDirSync(folder)].map((
      { name },
    ) => [name, Deno.readTextFileSync(join(folder, name, "SKILL.md"))]);
  }),
);

function nodesIn(nodes) {
  return nodes.flatMap((
    node,
  ) => [node, ...nodesIn(node.steps ?? node.branches?.flatMap(({ steps }) => steps) ?? [])]);
}

const NODES = WORKFLOWS.flatMap((workflow) => nodesIn(workflow.nodes).map((node) => ({ workflow, node })));

/** The skills that a node can be served with: where it cites an input, one for each caller. */
function skillsOf({ workflow, node }) {
  const input = /\$\{inputs\.(\w+)\}/.exec(node.skill);
  if (!input) return [node.skill];
  return NODES.filter((caller) => caller.node.workflow === workflow.name)
    .map((caller) => node.skill.replace(input[0], caller.node.inputs[input[1]]));
}

Deno.test("no workflow has more than 12 nodes besides its start and pull request, nor a gate more options than a question tool takes", () => {
  const isOwn = ({ workflow }) => workflow !== "start-from" && workflow !== "pull-request";
  for (const { path, nodes } of WORKFLOWS) ok(nodesIn(nodes).filter(isOwn).length <= 12, path);
  for (const { workflow, node } of NODES) {
    // The release gate has its two rarest options on a second page.
    ok(
      (node.options?.length ?? 0) <= (node.id === "approve_release" ? 5 : 4),
      `${workflow.name}: ${node.id}`,
    );
  }
});

Deno.test("the pack holds no shell glue: a script runs commands that a person confirmed, and nothing else", () => {
  const scripts = NODES.filter(({ node }) => node.type === "script");
  ok(scripts.length >= 9);
  for (const { workflow, node } of scripts) {
    const where = `${workflow.name}: ${node.id}`;
    deepStrictEqual([node.run, node.skill], [undefined, undefined], where);
    for (const line of [node.setup, node.command].filter(Boolean)) {
      match(line, /^\$\{[\w.${}]+\.(?:commands\.(?:\S+\.)?(?:setup|test|contract)|command)\}$/, where);
    }
  }
  deepStrictEqual(NODES.flatMap(({ node }) => node.checks ?? []).filter((check) => check.run), []);
});

Deno.test("every agent step has a skill whose output contract names all of its outputs", () => {
  const used = new Set();
  for (const step of NODES.filter(({ node }) => !node.type)) {
    const where = `${step.workflow.name}: ${step.node.id}`;
    ok(skillsOf(step).length, where);
    for (const skill of skillsOf(step)) {
      used.add(skill);
      ok(SKILLS[skill], `${where} names the unknown skill ${skill}`);
      const contract = SKILLS[skill].split("\n## Output contract\n")[1];
      for (const output of Object.keys(step.node.outputs)) {
        ok(contract.includes(`- \`${output}\`:`), `${skill} lacks "${output}", which ${where} needs`);
      }
    }
  }
  const stepSkills = [...Deno.readDirSync(join(REPO, "skills/core/sdlc"))].map(({ name }) => name);
  deepStrictEqual(stepSkills.filter((name) => !used.has(name)), []);
});

Deno.test("no skill offers an output that none of its steps asks for", () => {
  for (const { name } of Deno.readDirSync(join(REPO, "skills/core/sdlc"))) {
    const steps = NODES.filter((step) => !step.node.type && skillsOf(step).includes(name));
    const asked = new Set(steps.flatMap(({ node }) => Object.keys(node.outputs)));
    const offered = SKILLS[name].split("\n## Output contract\n")[1].match(/(?<=^- `)\w+(?=`:)/gm) ?? [];
    deepStrictEqual(offered.filter((output) => !asked.has(output)), [], name);
  }
});

Deno.test("a skill says only how: no run path, no place in a pipeline, no dispatch rules", () => {
  for (const [name, text] of Object.entries(SKILLS)) {
    deepStrictEqual(text.match(/^## (Standards|Safety|Output contract)$/gm), [
      "## Standards",
      "## Safety",
      "## Output contract",
    ], name);
    equal(
      /\.maestro\/|\b(next|previous) (step|stage)\b|runs (after|before)|in parallel with|last line/i.exec(
        text,
      )?.[0],
      undefined,
      name,
    );
  }
});

Deno.test("freshly installed, the pack lints clean, takes every route, and cannot be led around its approvals", async () => {
  using folder = new TestProject({ "README.md": "A project.\n" }).commit();
  await folder.text("install", "claude-code", "--stack", "none");
  deepStrictEqual(await folder.json("validate"), { ok: true, errors: 0, warnings: 0 });
  match(await folder.text("test", "--min-coverage", "100"), /\(100%\)/);
  for (
    const [gate, step] of [["approve_design=approve", "implement"], [
      "approve_release=approve,pull_request",
      "archive",
    ], ["approve_release=pull_request", "push"]]
  ) {
    const flags = ["--require-gate", gate, "--before", step, "--json"];
    equal((await folder.json("simulate", "sdlc-main", ...flags)).verdict, "proved");
  }
});
