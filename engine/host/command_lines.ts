/**
 * Running a script's `setup` and `command`. Only a line with shell syntax starts a shell.
 *
 * @module
 */
import { resolve } from "pathe";
import { EXIT_SETUP_FAILED, failingOnAnyError, plainCommands } from "../workflow/templates/command_line.ts";
import { WINDOWS } from "./environment.ts";
import {
  appendToLog,
  EXIT_TIMED_OUT,
  notLaunched,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from "./process.ts";
import { newMark } from "./process_tree.ts";
import type { CommandLines } from "../run/tasks/launch.ts";

/** Like {@linkcode runProcess}. The lines share one log and one timeout. */
export async function runCommandLines(
  request: ProcessRequest,
  { setup, command, paths }: CommandLines,
): Promise<ProcessResult> {
  // A command that came out blank has tested nothing, so it must not pass.
  if (!(command ?? setup)?.trim()) return notLaunched(request, "The command to run is blank");
  // What a setup leaves running must end too, if the command times out.
  const shared = { ...request, mark: newMark(), since: Date.now() };
  if (setup?.trim()) {
    const result = await runLine({ ...shared, stdin: undefined }, setup, setup);
    if (command === undefined || result.exitCode === EXIT_TIMED_OUT && result.reason) return result;
    if (result.exitCode) {
      appendToLog(request.log, `The setup command exited with ${result.exitCode}`);
      return { ...result, exitCode: EXIT_SETUP_FAILED };
    }
  }
  const env = { ...request.env, ...searchPaths(request, paths) };
  return await runLine({ ...shared, env }, command!, failingOnAnyError(command!));
}

async function runLine(request: ProcessRequest, line: string, shellText: string): Promise<ProcessResult> {
  let result: ProcessResult | undefined;
  for (const { argv, folder } of plainCommands(line) ?? [{ argv: ["sh", "-c", shellText], folder: "." }]) {
    const cwd = resolve(request.cwd, folder);
    const before = result?.stdout ?? "";
    result = await runProcess({ ...request, argv, cwd, env: { ...request.env, PWD: cwd }, orInShell: true });
    result.stdout ||= before;
    if (result.exitCode) break;
  }
  return result!;
}

function searchPaths({ cwd, env }: ProcessRequest, paths: CommandLines["paths"]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(paths).map(([name, folders]) => {
      const all = [...folders.map((folder) => resolve(cwd, folder)), env?.[name] ?? Deno.env.get(name)];
      return [name, all.filter(Boolean).join(WINDOWS ? ";" : ":")];
    }),
  );
}
