import { readdirSync } from "node:fs";
import { MAESTRO, TestProject } from "../support/cli.ts";
import { findProgram } from "../support/needs.ts";

/** The text of every file in a project, by path. */
export function snapshot(project) {
  const paths = readdirSync(project.root, { recursive: true }).sort()
    .filter((path) => !/^(\.git|\.maestro\/local)\//.test(path) && Deno.lstatSync(project.path(path)).isFile);
  return Object.fromEntries(paths.map((path) => [path, project.read(path)]));
}

/** A folder for PATH that holds `maestro`, git and the given shell scripts. Use with `using`. */
export function programs(scripts = {}) {
  const maestro = `exec ${MAESTRO.map((word) => `'${word}'`).join(" ")} "$@"`;
  const folder = new TestProject();
  for (
    const [name, text] of Object.entries({ maestro, git: `exec ${findProgram("git")} "$@"`, ...scripts })
  ) {
    if (text === null) continue;
    folder.write(name, `#!/bin/sh\n${text}\n`);
    Deno.chmodSync(folder.path(name), 0o755);
  }
  return folder;
}
