/**
 * The files that a self-serve workflow cannot read, and that no workflow can put in a collection.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import type { Plan } from "../workflow/plan.ts";
import type { Files, World } from "./world.ts";

const CREDENTIALS =
  /(?:^|\/)(?:\.(?:ssh|aws)\/|(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^/]*)?|\.(?:envrc|netrc|npmrc|pypirc|git-credentials)|settings\.local\.json)$)/i;

/** Git's config can hold a token, and logs and prompts are not redacted. A worktree is like the project. */
const BOOKKEEPING = /(?:^|\/)(?:\.git|\.maestro\/local(?!\/worktrees\/[^/]+\/))(?:\/|$)/i;

export const SECRET_FAULT = "may hold secrets, or links to a file that may";

/** Whether a project-relative path is one of the usual homes of credentials. */
export function holdsCredentials(path: string): boolean {
  return CREDENTIALS.test(path);
}

/** The same files, less those that are secret by the name given or by their real path. */
export function hidingSecretFiles(files: Files, root: string): Files {
  const isSecret = (path: string): boolean =>
    [path, files.locate?.(path) ?? ""].some((name) => {
      const inside = name.startsWith(`${root}/`) ? name.slice(root.length + 1) : name;
      return CREDENTIALS.test(inside) || BOOKKEEPING.test(inside);
    });
  const writable = (path: string): string => {
    if (!isSecret(path)) return path;
    throw new MaestroError("setup", `Cannot write ${path}: it ${SECRET_FAULT}`, "Use another path");
  };
  return {
    kind: (path) => isSecret(path) ? "secret" : files.kind(path),
    read: (path, lenient) => isSecret(path) ? undefined : files.read(path, lenient),
    hash: (path) => isSecret(path) ? undefined : files.hash(path),
    // The engine asks only for the logs of the run's own scripts, which are sandboxed.
    tail: (path) => files.tail?.(path) ?? "",
    list: (folder) => files.list(folder).filter((name) => !isSecret(`${folder || "."}/${name}`)),
    glob: (pattern, whole) => files.glob(pattern, whole).filter((path) => !isSecret(path)),
    walk: files.walk && ((folder) => files.walk!(folder).filter((path) => !isSecret(path))),
    fingerprint: files.fingerprint && ((path) => isSecret(path) ? "secret" : files.fingerprint!(path)),
    write: (path, text) => files.write(writable(path), text),
    remove: (path) => files.remove(writable(path)),
  };
}

/** What a run of this plan may see. A simulated world holds only what its scenario put there. */
export function worldFor(plan: Plan, world: World): World {
  const restricted = !world.simulated && Object.values(plan.files).some(({ tier }) => tier === "self-serve");
  return restricted ? { ...world, files: hidingSecretFiles(world.files, world.root) } : world;
}
