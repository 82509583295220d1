// Runs the user's own programs, with their logins, hooks and settings. Only served built-ins do.
import { resolve } from "pathe";
import { MaestroError, toolPath } from "../../../engine/pack.ts";

export type Ran = { code: number; stdout: string; stderr: string };

export interface ProgramOptions {
  /** From the project's root. */
  folder?: string;
  env?: Record<string, string>;
  /** @default 120 */
  seconds?: number;
}

/**
 * Gives nothing if the program is not installed.
 *
 * @throws {MaestroError} If it takes too long.
 */
export async function runProgram(
  root: string,
  [program, ...args]: string[],
  { folder = ".", env, seconds = 120 }: ProgramOptions = {},
): Promise<Ran | undefined> {
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(program, {
      args,
      cwd: resolve(root, folder),
      env: { PATH: toolPath(root), NO_COLOR: "1", GIT_TERMINAL_PROMPT: "0", ...env },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((settle) =>
    timer = setTimeout(() => settle(undefined), seconds * 1000)
  );
  const output = await Promise.race([child.output(), late]).finally(() => clearTimeout(timer));
  if (!output) {
    child.kill();
    throw new MaestroError("setup", `${program} did not finish within ${seconds} s`, "Try again");
  }
  const decoder = new TextDecoder();
  return { code: output.code, stdout: decoder.decode(output.stdout), stderr: decoder.decode(output.stderr) };
}

const LINES_QUOTED = 12;

/** A program's last words, fit to be stored: a URL in them may hold a token. */
export function errorTail(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, "").trim().split(/\r?\n/).slice(-LINES_QUOTED).join("\n").slice(
    -1500,
  );
}
