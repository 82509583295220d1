/**
 * The files of git, the harnesses and Maestro. Whoever can write one can have code run, or steer an agent,
 * outside the sandbox.
 *
 * @module
 */
import { holdsCredentials } from "../../run/secrets.ts";

export const PROTECTED_NAMES = [
  ".git",
  ".gitmodules",
  ".githooks",
  ".husky",
  ".maestro",
  ".workflows",
  "maestro.config.yaml",
  ".agents",
  ".claude",
  ".codex",
  ".cursor",
  ".cursorrules",
  ".gemini",
  ".opencode",
  ".mcp.json",
  "AGENTS.md",
  "AGENTS.override.md",
  "CLAUDE.md",
  "CLAUDE.local.md",
];

/** Some file systems ignore case. */
const FOLDED = new Set(PROTECTED_NAMES.map((name) => name.toLowerCase()));

/** The file in a protected folder that may hold a token. */
const KEEPS_TOKENS = new Map([[".git", "config"], [".claude", "settings.local.json"]]);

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
  const folders = [workspace];
  for (const folder of folders) {
    for (const { name, isDirectory, isFile, isSymlink } of entriesOf(folder)) {
      const path = `${folder}/${name}`;
      if (FOLDED.has(name.toLowerCase())) {
        found.entries[path] = isSymlink ? { link: Deno.readLinkSync(path) } : {};
        if (isDirectory && KEEPS_TOKENS.has(name)) found.hidden.push(`${path}/${KEEPS_TOKENS.get(name)}`);
      } else if (isDirectory) folders.push(path);
      else if (isFile ? holdsCredentials(path.slice(workspace.length)) : !isSymlink) found.hidden.push(path);
    }
  }
  return found;
}

/** As `survey`, adding what must be hidden in the checkout around a worktree, which a step there can read. */
export function surveyWithin(root: string, workspace: string): Survey {
  const found = survey(workspace);
  return workspace === root ? found : { ...found, hidden: [...found.hidden, ...survey(root).hidden] };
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
export function withAccess<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    Deno.chmodSync(folder, Deno.statSync(folder).mode! | 0o700);
    return work();
  }
}
