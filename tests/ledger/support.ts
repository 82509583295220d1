// Clones of one repository, each driving the run "demo" through the modules.
import { initRun } from "../../engine/operations/init.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { Project } from "../../mod.ts";
import { TestProject } from "../support/cli.ts";

export const RUN = ".maestro/runs/demo";

/** Every call gets a driver of its own, as it does from the command line. */
export class Clone extends TestProject {
  get driver() {
    return new Driver(new Project(this.root), "demo");
  }

  async start(inputs = {}) {
    await initRun(new Project(this.root), { slug: "demo", workflow: "main.yaml", inputs });
    return this;
  }

  // deno-lint-ignore no-explicit-any
  next(options = {}): Promise<any> {
    return this.driver.next({ inlinePrompts: true, peek: true, ...options });
  }

  // deno-lint-ignore no-explicit-any
  report(event): Promise<any> {
    return this.driver.report({ via: "lead", ...event }, { inlinePrompts: true, peek: true });
  }

  complete(step, outputs = {}) {
    return this.report({ type: "complete", step, outputs });
  }

  state() {
    return this.driver.read((run) => structuredClone(run.snapshot()));
  }

  /** Commits everything, and gives a clone of it. */
  clone() {
    this.commit();
    const clone = new Clone();
    clone.git("clone", "-q", this.root, ".");
    return clone;
  }

  /** Commits both sides' work, and takes the other's. It fails on any conflict. */
  pull(other: Clone, how = "--no-rebase") {
    other.commit();
    this.commit();
    this.git("pull", "-q", "--no-edit", how, other.root, "main");
  }

  /** The text of all that `git add -A` would share under `.maestro`. */
  shared() {
    const paths = this.git("ls-files", "-co", "--exclude-standard", ".maestro").split("\n");
    return paths.map((path) => this.read(path)).join("");
  }
}

export function started(workflow: string, inputs = {}, files = {}) {
  return new Clone({ "main.yaml": workflow, ...files }).commit().start(inputs);
}
