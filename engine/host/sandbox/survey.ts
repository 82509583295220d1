/**
 * Finding what a sandbox must protect or hide.
 *
 * @module
 */
import { holdsCredentials } from "../../run/secrets.ts";
import { LOCAL_FOLDER } from "../../store/project.ts";
import { isWithin } from "../environment.ts";
import { PROTECTED_NAMES } from "./protected.ts";

/** Some file systems ignore case. */
const FOLDED = new Set(PROTECTED_NAMES.map((name) => name.toLowerCase()));

/** What a walk of the workspace found, by absolute path. */
export interface Survey {
  /** Each protected entry; for a symbolic link, with what it says. */
  entries: Record<string, { link?: string }>;
  /** Files of credentials; and sockets, pipes and devices, which lead to other processes. */
  hidden: string[];
}

/** Walks a workspace without following links. */
export function survey(workspace: string): Survey {
  const found: Survey = { entries: {}, hidden: [] };
  const folders = [{ folder: workspace, covered: false }];
  for (const { folder, covered } of folders) {
    for (const { name, isDirectory, isFile, isSymlink } of entriesOf(folder)) {
      const path = `${folder}/${name}`;
      const isProtected = FOLDED.has(name.toLowerCase());
      // A protected folder covers what is in it, and is entered only to find what must be hidden.
      if (isProtected && !covered) found.entries[path] = isSymlink ? { link: Deno.readLinkSync(path) } : {};
      if (isDirectory) {
        if (name === ".git") found.hidden.push(`${path}/config`);
        else if (!path.endsWith(`/${LOCAL_FOLDER}`)) {
          folders.push({ folder: path, covered: covered || isProtected });
        }
      } else if (!(isFile || isSymlink) || holdsCredentials(path.slice(workspace.length))) {
        found.hidden.push(...isSymlink ? targetIn(workspace, path) : [path]);
      }
    }
  }
  return found;
}

/** As `survey`, adding what must be hidden in the checkout around a worktree, which a step there can read. */
export function surveyWithin(root: string, workspace: string): Survey {
  const found = survey(workspace);
  return workspace === root ? found : { ...found, hidden: [...found.hidden, ...survey(root).hidden] };
}

/** What a link leads to, if that is in the workspace. */
export function targetIn(workspace: string, link: string): string[] {
  try {
    const target = Deno.realPathSync(link);
    return isWithin(workspace, target) ? [target] : [];
  } catch {
    return [];
  }
}

function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return withAccess(folder, () => [...Deno.readDirSync(folder)]);
  } catch {
    // Gone, or another user's, and then out of a step's reach too.
    return [];
  }
}

/** Does `work` in a folder, even if a step has taken the permissions off it to hide something. */
function withAccess<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    Deno.chmodSync(folder, Deno.statSync(folder).mode! | 0o700);
    return work();
  }
}
