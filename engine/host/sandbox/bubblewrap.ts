import { dirname } from "pathe";
import { isWithin } from "../environment.ts";
import type { Confinement } from "./confinement.ts";
import { type Survey, targetIn } from "./survey.ts";

/** The system's programs, and the little of `/etc` that they need. */
const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/nix/store",
  "/etc/alternatives",
  "/etc/fonts",
  "/etc/group",
  "/etc/ld.so.cache",
  "/etc/localtime",
  "/etc/passwd",
];

/**
 * The arguments of `bwrap`, up to the command. Later mounts cover earlier ones.
 *
 * @param blank An empty file to cover hidden ones with. Git gives up on a config that it cannot open.
 */
export function bubblewrapOptions(
  { root, workspace, cwd, home }: Confinement,
  found: Survey,
  blank: string,
): string[] {
  const readOnly = Object.entries(found.entries).flatMap(([path, { link }]) =>
    link === undefined ? path : targetIn(workspace, path)
  );
  // A mount point cannot be renamed, so no folder can be swapped for one with other contents.
  const pinned = new Set<string>();
  for (const path of [...readOnly, ...Object.keys(found.entries), ...found.hidden]) {
    for (let folder = dirname(path); folder.startsWith(`${workspace}/`); folder = dirname(folder)) {
      pinned.add(folder);
    }
  }
  const local = `${root}/.maestro/local`;
  return [
    ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...SYSTEM.map((path) => ["--ro-bind-try", path, path]),
    ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
    home && SYSTEM.some((path) => isWithin(path, home)) ? ["--tmpfs", home] : [],
    // Git in a worktree reads the checkout that owns it.
    workspace === root ? [] : ["--ro-bind", root, root, "--tmpfs", local],
    ...[workspace, ...[...pinned].sort()].map((path) => ["--bind", path, path]),
    ...readOnly.map((path) => ["--ro-bind-try", path, path]),
    ...found.hidden.filter(isMountable).map((path) => ["--ro-bind", blank, path]),
    // Logs and prompts are not redacted.
    workspace === root ? ["--tmpfs", local] : [],
    ["--remount-ro", local, "--remount-ro", "/", "--chdir", cwd],
  ].flat();
}

function isMountable(path: string): boolean {
  try {
    const { isDirectory, isSymlink } = Deno.lstatSync(path);
    return !isDirectory && !isSymlink;
  } catch {
    return false;
  }
}
