// A scripted lead for the pack. Only the agents and the person are played: all else is the real thing.
import { ok } from "node:assert/strict";
import { join, relative } from "pathe";
import { Driver } from "../../engine/runtime/driver.ts";
import { builtinContext } from "../../engine/runtime/builtins.ts";
import { callBuiltin } from "../../engine/run/builtins/call.ts";
import { execStep } from "../../engine/runtime/exec.ts";
import { initRun } from "../../engine/operations/init.ts";
import { BUILTINS, Project } from "../../mod.ts";
import { REPO, TestProject } from "../support/cli.ts";

export function sample(name: string) {
  return Deno.readTextFileSync(join(REPO, "tests/fixtures/sdlc", name));
}

export function packFiles() {
  const folder = join(REPO, "workflows");
  return Object.fromEntries(
    [...Deno.readDirSync(folder)].filter(({ isFile }) => isFile).map((
      { name },
    ) => [`.maestro/workflows/${name}`, Deno.readTextFileSync(join(folder, name))]),
  );
}

/** Calls a built-in as `maestro builtin` does. */
export async function builtin(folder: TestProject, name: string, args = {}) {
  return await callBuiltin(BUILTINS, name, args, await builtinContext(new Project(folder.root)));
}

export class Lead {
  /** Every step served, in order; a child run's have its slug in front. */
  served: string[] = [];
  /** The prompts of each step. */
  prompts: Record<string, string[]> = {};
  /** The role that each agent step was last served to. */
  roles: Record<string, string> = {};
  project: Project;

  /**
   * @param parts By the end of a step's path, what to reply: outputs or an option, a function that gives one, or
   * a list of those, whose last entry repeats.
   */
  constructor(readonly folder: TestProject, readonly slug: string, readonly parts) {
    this.project = new Project(folder.root);
  }

  async start(workflow: string, inputs = {}, force = false) {
    // A review counts only with its skill.
    const skill = ".claude/skills/repo-review/SKILL.md";
    if (!this.folder.exists(skill)) this.folder.write(skill, "Review it.\n");
    await initRun(this.project, { slug: this.slug, workflow, inputs, force });
    return this;
  }

  count(ending: string) {
    return this.served.filter((step) => step.endsWith(ending)).length;
  }

  lastPrompt(ending: string) {
    return this.prompts[this.served.findLast((step) => step.endsWith(ending))!].at(-1)!;
  }

  /** Leads until the run ends, or a gate whose path ends with `stopAt` is asked. Gives that action. */
  async lead(stopAt?: string, slug = this.slug) {
    const driver = new Driver(this.project, slug);
    for (;;) {
      const action = await driver.next({ inlinePrompts: true });
      if (action.action === "done" || action.action === "failed") return action;
      if (action.action === "wait") {
        ok(action.children?.length, `The run is stuck: ${JSON.stringify(action)}`);
        for (const child of action.children) {
          const stopped = await this.lead(stopAt, child);
          if (stopped.action === "ask_gate") return stopped;
        }
        continue;
      }
      for (const one of action.agents ?? [action]) {
        const name = slug === this.slug ? one.step : `${slug}:${one.step}`;
        if (stopAt && one.action === "ask_gate" && name.endsWith(stopAt)) return one;
        this.served.push(name);
        (this.prompts[name] ??= []).push(one.prompt);
        this.roles[name] = one.agent_type;
        ok(this.served.length < 300, `The run goes in circles: ${this.served.slice(-20)}`);
        await this.carryOut(driver, name, one);
      }
    }
  }

  /** Answers a gate as a person at a terminal. */
  decide(step: string, option: string, input?: string, via = "tty") {
    return new Driver(this.project, this.slug).send({ type: "decide", step, option, input, via });
  }

  async carryOut(driver: Driver, name: string, action) {
    const { step, token } = action;
    if (action.action === "run_script") return await execStep(driver, action);
    if (action.action === "ask_interview_batch") {
      const responses = Object.fromEntries(
        action.questions.map(({ section }) => [section, { accept: true }]),
      );
      return await driver.send({ type: "interview", step, responses, via: "tty" });
    }
    // Most of these projects start with a test that the change is to make pass.
    if (name.endsWith("red_base")) this.parts.red_base ??= "fix";
    const key =
      Object.keys(this.parts).filter((key) => name.endsWith(key)).sort((a, b) => b.length - a.length)[0];
    ok(key, `Nobody plays "${name}": ${action.prompt}`);
    if (action.action !== "ask_gate") this.#checkFilesListed(name, action);
    let part = this.parts[key];
    if (Array.isArray(part)) part = part.length > 1 ? part.shift() : part[0];
    const reply = typeof part === "function" ? await part(this.#desk(action)) : part;
    if (action.action === "ask_gate") {
      const [option, input] = reply.split(/: (.*)/s);
      return await driver.send({ type: "decide", step, token, option, input, via: "tty" });
    }
    await driver.send({
      type: "complete",
      step,
      token,
      outputs: { summary: "Done.", ...reply },
      via: "lead",
    });
  }

  /** A worker that is pointed at a file of the run which is not there spends a turn on finding that out. */
  #checkFilesListed(name: string, { prompt, artifacts }) {
    const inputs = /^Inputs:\n[^]*?\n\n/m.exec(prompt)?.[0] ?? "";
    for (const [path] of inputs.matchAll(/\.maestro\/runs\/[\w./-]*[\w/]/g)) {
      ok(this.folder.exists(path) || artifacts.includes(path), `"${name}" is pointed at the missing ${path}`);
    }
  }

  /** What a worker has to hand: its prompt, its artifacts and its worktree. */
  #desk({ prompt, artifacts }) {
    const { folder } = this;
    const worktree = relative(folder.root, /git worktree (.+?), which/.exec(prompt)?.[1] ?? folder.root);
    return {
      prompt,
      artifacts,
      worktree,
      input: (name: string) => new RegExp(`^- ${name}: (.*)$`, "m").exec(prompt)?.[1] ?? "",
      /** Writes the artifacts in order, and vouches for any that was already so. */
      write(...texts: string[]) {
        texts.forEach((text, index) => folder.write(artifacts[index], text));
        return { unchanged: true };
      },
      commit(files: Record<string, string>) {
        for (const [path, text] of Object.entries(files)) folder.write(`${worktree}/${path}`, text);
        folder.commit(worktree);
        return {};
      },
    };
  }
}

export const passingReview = ({ write }) => ({
  ...write("No findings.\n"),
  blocking: false,
  corrections: [],
});
