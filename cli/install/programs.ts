// The binary cannot look into the folders on PATH, so it asks the system.

const PATIENCE_MS = 5000;

/** What a program prints when it succeeds; `undefined` when it is missing, fails or hangs. */
export async function outputOf(program: string, args: string[], cwd?: string): Promise<string | undefined> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    const command = new Deno.Command(program, { args, cwd, stdin: "null", signal: stop.signal });
    const { success, stdout } = await command.output();
    return success ? new TextDecoder().decode(stdout).trim() : undefined;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** The path that a shell would run for `name`. */
export async function findProgram(name: string): Promise<string | undefined> {
  const found = Deno.build.os === "windows"
    ? await outputOf("where", [name])
    : await outputOf("/bin/sh", ["-c", 'command -v "$0"', name]);
  return found?.split(/\r?\n/)[0];
}

/** The version of Maestro that `program` is; `undefined` when it is some other program. */
export async function maestroVersion(program: string): Promise<string | undefined> {
  return /^maestro (\d\S*)$/.exec(await outputOf(program, ["--version"]) ?? "")?.[1];
}
