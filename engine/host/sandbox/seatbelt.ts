import { escapeRegExp } from "../../base/text.ts";
import type { Confinement } from "./confinement.ts";
import { PROTECTED_NAMES } from "./protected.ts";

const SYSTEM = [
  "/bin",
  "/sbin",
  "/usr",
  "/System/Library",
  "/System/Cryptexes",
  "/System/Volumes/Preboot/Cryptexes",
  "/Library/Developer/CommandLineTools",
  "/Applications/Xcode.app",
  "/opt/homebrew",
  "/private/var/db/dyld",
  "/private/var/db/timezone",
  "/private/var/select",
];
const DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/**
 * The profile for macOS's `sandbox-exec`. The last rule that matches wins, and whatever none allows, the
 * network included, is denied. Rules match paths, so they also cover files that do not exist yet.
 */
export function seatbeltProfile({ root, workspace }: Confinement, scratch: string, hidden: string[]): string {
  const under = (paths: string[]): string =>
    paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ");
  const protectedIn = (folder: string): string[] =>
    PROTECTED_NAMES.map((name) => {
      const anyCase = escapeRegExp(name).replace(/[a-z]/gi, (letter) =>
        `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
      return `(regex ${JSON.stringify(`^${escapeRegExp(folder)}/(.*/)?${anyCase}(/|$)`)})`;
    });
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read file-read-metadata)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow file-read* file-map-executable (literal "/") ${under([...SYSTEM, root])})`,
    `(allow file-read* file-write-data ${under([...DEVICES, "/dev/fd"])})`,
    `(allow file-write* ${under([workspace])})`,
    `(deny file-read* ${under([`${root}/.maestro/local`])})`,
    `(deny file-write* ${protectedIn(root).join(" ")})`,
    ...(workspace === root ? [scratch] : [workspace, scratch]).flatMap((folder) => [
      `(allow file-read* file-write* ${under([folder])})`,
      `(deny file-write* ${protectedIn(folder).join(" ")})`,
    ]),
    ...hidden.map((path) => `(deny file-read-data file-write* ${under([path])})`),
    "(deny file-link)",
  ].join("\n");
}
