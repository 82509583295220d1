// Skills, fixtures and a scripted lead, for tests of both dialects.
import { equal, ok } from "node:assert/strict";
import { REPO, type TestProject } from "../support/cli.ts";

export function fixture(name: string) {
  return Deno.readTextFileSync(`${REPO}/tests/fixtures/dialects/${name}`);
}

/** The files of skills: with a shell script as its entry, or, for `null`, for an agent to follow. */
export function skills(scripts: Record<string, string | null>) {
  return Object.fromEntries(
    Object.entries(scripts).flatMap(([name, script]) => {
      const entry = script === null ? "" : "entry_script: run.sh\n";
      const manifest = [
        `.agents/skills/${name}/SKILL.md`,
        `---\nname: ${name}\ndescription: For a test.\n${entry}---\n`,
      ];
      return script === null ? [manifest] : [manifest, [`.agents/skills/${name}/run.sh`, script]];
    }),
  );
}

/** `echo` gives its inputs as its outputs. `boom` always fails. */
export const BASIC_SKILLS = skills({ echo: "cat", boom: "echo broken; exit 3" });

export function dag(steps: string, more = "") {
  return `id: demo\nname: Demo\nversion: 1.0.0\n${more}\nsteps:${steps}\n`;
}

export function jsonSteps(steps: unknown[], more = {}) {
  return JSON.stringify({ schema: 1, id: "demo", ...more, steps }, null, 2);
}

export function stateOf(project: TestProject, slug: string) {
  return JSON.parse(project.read(`.maestro/runs/${slug}/state.yaml`));
}

/** Runs a workflow that needs no agent, and gives how it ended with the status of each step. */
export async function run(project: TestProject, file: string, ...args: string[]) {
  const { code, stdout, stderr } = await project.call(["run", file, "--json", ...args]);
  ok(stdout, stderr);
  const ending = JSON.parse(stdout);
  const { steps } = stateOf(project, ending.slug);
  const statuses = Object.fromEntries(
    Object.keys(steps).map((path) => [path.replace(/^dag\//, ""), steps[path].status]),
  );
  return { code, ...ending, steps, statuses };
}

/** Leads a run to its end. `work` does an agent's step and gives its outputs; `decide` answers a gate. */
export async function lead(
  project: TestProject,
  slug: string,
  workflow: string,
  { work, decide }: Record<string, CallableFunction>,
) {
  await project.json("init", "--slug", slug, "--workflow", workflow);
  const call = (...args: string[]) => project.json(...args, "--slug", slug, "--inline-prompts");
  const served = [];
  const queue = [await call("next")];
  for (const action of queue) {
    if (action.action === "done" || action.action === "failed") return { ...action, served };
    if (action.action === "wait") continue;
    if (action.action === "run_agents") {
      queue.push(...action.agents.map((agent) => ({ ...agent, action: "run_agent" })));
      continue;
    }
    served.push(action);
    const step = ["--step", action.step];
    if (action.action === "run_agent") {
      queue.push(await call("complete", ...step, "--outputs", JSON.stringify(work(action) ?? {})));
    } else if (action.action === "run_script") {
      queue.push(
        await project.json("exec", "--slug", slug, "--inline-prompts", ...step, "--", ...action.argv),
      );
    } else {
      equal(action.action, "ask_gate");
      const [option, input] = [decide(action)].flat();
      queue.push(await call("gate-record", ...step, "--option", option, ...input ? ["--input", input] : []));
    }
  }
  throw new Error(`Run "${slug}" is stuck`);
}

/** What lint says of a file, each problem as `line:column code: message`. */
export async function problemsOf(project: TestProject, file: string): Promise<string[]> {
  const { problems } = JSON.parse((await project.call(["validate", file, "--json"])).stdout);
  return problems.map(({ line, column, code, message, suggestion }) =>
    `${line}:${column} ${code}: ${message}${suggestion ? ` (${suggestion}?)` : ""}`
  );
}
