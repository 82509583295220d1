import { resolve } from "pathe";
import type { Exited } from "../run/events.ts";
import type { Launch } from "../run/tasks/launch.ts";
import { unlessMissing } from "../store/disk.ts";
import { LOCAL_FOLDER, type Project } from "../store/project.ts";
import { reducedEnvironment } from "../host/environment.ts";
import {
  notLaunched,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
  type SpawnWatcher,
} from "../host/process.ts";

/** The project-relative file for the output of an attempt. */
export function logOf(slug: string, { step, token }: { step: string; token: string }): string {
  return `${LOCAL_FOLDER}/runs/${slug}/logs/${step.replace(/[/[\]]+/g, "-").slice(-100)}.${token}.log`;
}

/**
 * Runs a script, writes its log and gives the event that reports it.
 *
 * @throws The signal's reason, once the script's processes have gone.
 */
export async function launchScript(
  project: Project,
  launch: Launch,
  signal?: AbortSignal,
  watcher?: SpawnWatcher,
): Promise<Exited> {
  const { root } = project;
  const { step, token, argv, env, stdin, timeout } = launch;
  const log = logOf(launch.slug, launch);
  const request = {
    root,
    argv,
    env,
    stdin,
    timeout,
    signal,
    watcher,
    cwd: resolve(root, launch.cwd),
    log: `${root}/${log}`,
  };
  const { stderr: _, ...result } = await start(project, launch, request);
  return { type: "exit", step, token, via: "engine", log, ...result };
}

async function start(project: Project, launch: Launch, request: ProcessRequest): Promise<ProcessResult> {
  if (isMissingFolder(request.cwd)) {
    return notLaunched(request, `Cannot start in "${launch.cwd}": no such folder`);
  }
  const { skill, lines } = launch;
  if (lines) return (await import("../host/command_lines.ts")).runCommandLines(request, lines);
  // The second name is the one that skills of the DAG dialect know.
  const env = {
    ...(skill && { MAESTRO_ROOT: project.root, MAESTRO_SKILL: skill, DEVBASE_SKILL_ID: skill }),
    ...launch.env,
  };
  if (launch.sandbox) {
    const { runSandboxed } = await import("../host/sandbox/mod.ts");
    return runSandboxed({ ...request, env }, (name, work) => project.exclusive(name, work));
  }
  return runProcess(
    skill ? { ...request, env: { ...reducedEnvironment(), ...env }, clearEnv: true } : request,
  );
}

function isMissingFolder(path: string): boolean {
  try {
    return !unlessMissing(() => Deno.statSync(path))?.isDirectory;
  } catch {
    // The binary cannot look outside the project, though a script may start there.
    return false;
  }
}
