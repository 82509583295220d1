// Runs driven through the modules, on real files, for tests that take many steps.
import { rejects } from "node:assert/strict";
import { describeError, MaestroError } from "../../engine/base/errors.ts";
import { Project } from "../../mod.ts";
import { initRun } from "../../engine/operations/init.ts";
import { TestProject } from "./cli.ts";

/** A project whose run "demo" of main.yaml has been started. Use with `using`. */
export async function started(
  workflow: string,
  files: Record<string, string> = {},
  inputs = {},
  slug = "demo",
) {
  const folder = new TestProject({ "main.yaml": workflow, ...files });
  const project = new Project(folder.root);
  const { driver } = await initRun(project, { slug, workflow: "main.yaml", inputs });
  // deno-lint-ignore no-explicit-any
  const report = (event): Promise<any> => driver.report({ via: "lead", ...event }, { inlinePrompts: true });
  return Object.assign(folder, {
    project,
    driver,
    report,
    // deno-lint-ignore no-explicit-any
    next: (options = {}): Promise<any> => driver.next({ inlinePrompts: true, ...options }),
    complete: (step, outputs = {}, more = {}) => report({ type: "complete", step, outputs, ...more }),
    exit: (step, exitCode = 0, stdout = "") => report({ type: "exit", step, exitCode, stdout }),
    fail: (step, reason = "broke") => report({ type: "fail", step, reason }),
    decide: (step, option, more = {}) => report({ type: "decide", step, option, ...more }),
    resume: () => initRun(project, { slug }),
    state: () => driver.read((run) => structuredClone(run.snapshot())),
  });
}

/** Expects a `MaestroError` whose message or advice matches. */
export function refused(attempt: Promise<unknown>, pattern: RegExp) {
  return rejects(attempt, (error) => {
    if (error instanceof MaestroError && pattern.test(describeError(error))) return true;
    throw error;
  });
}
