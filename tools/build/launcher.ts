import { dirname, join } from "pathe";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { writeAtomically } from "./paths.ts";
import { PERMISSIONS } from "./permissions.ts";
import { V8_TUNING } from "./tuning.ts";

/** Writes a `maestro` script into `folder` that runs `entry` on a Deno, confined as the binary is. */
export function writeLauncher(folder: string, entry: string, deno: string = Deno.execPath()): string {
  // Deno parts paths at commas, unless they are doubled.
  const ownCode = `--allow-read=${dirname(entry).replaceAll(",", ",,")}`;
  const argv = [
    deno,
    "run",
    "--no-config",
    "--no-lock",
    V8_TUNING,
    ...PERMISSIONS,
    ownCode,
    entry,
  ];
  const path = join(folder, "maestro");
  const launcher = Deno.build.os === "windows" ? `${path}.cmd` : path;
  // Deno would otherwise ask its makers' server for a newer version each day, and print the news.
  const offline = "DENO_NO_UPDATE_CHECK=1";
  // Git Bash finds no batch file by its bare name, so Windows gets both.
  writeAtomically(
    path,
    `#!/bin/sh\n${offline} MAESTRO_LAUNCHER=${commandLine([launcher])} exec ${commandLine(argv)} "$@"\n`,
  );
  if (launcher === path) Deno.chmodSync(path, 0o755);
  else {
    const command = argv.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
    writeAtomically(
      launcher,
      `@setlocal\r\n@set ${offline}\r\n@set "MAESTRO_LAUNCHER=%~f0"\r\n@${command} %*\r\n`,
    );
  }
  return launcher;
}
