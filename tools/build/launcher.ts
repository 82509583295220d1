import { dirname, join } from "pathe";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { writeAtomically } from "./paths.ts";
import { PERMISSIONS } from "./permissions.ts";
import { V8_TUNING } from "./tuning.ts";

/** Writes a `maestro` script into `folder` that runs `entry` on this Deno, confined as the binary is. */
export function writeLauncher(folder: string, entry: string): string {
  // Deno parts paths at commas, unless they are doubled.
  const ownCode = `--allow-read=${dirname(entry).replaceAll(",", ",,")}`;
  const argv = [
    Deno.execPath(),
    "run",
    "--no-config",
    "--no-lock",
    V8_TUNING,
    ...PERMISSIONS,
    ownCode,
    entry,
  ];
  if (Deno.build.os === "windows") {
    const path = join(folder, "maestro.cmd");
    const command = argv.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
    writeAtomically(path, `@setlocal\r\n@set "MAESTRO_LAUNCHER=%~f0"\r\n@${command} %*\r\n`);
    return path;
  }
  const path = join(folder, "maestro");
  writeAtomically(
    path,
    `#!/bin/sh\nMAESTRO_LAUNCHER=${commandLine([path])} exec ${commandLine(argv)} "$@"\n`,
  );
  Deno.chmodSync(path, 0o755);
  return path;
}
