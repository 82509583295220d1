/**
 * Whether the project has the skill and the role that an agent step names.
 *
 * @module
 */
import { splitFrontMatter } from "../base/front_matter.ts";
import { SKILL_FOLDERS, type Sources } from "./sources.ts";

type Files = Pick<Sources, "read" | "list">;

/** Roles that harnesses have without any file. */
const STOCK_ROLES = /^(?:general|general-?purpose|default|worker|explorer?|plan)$/i;

/** Roles that go to a worker in its prompt, for a harness that is not given them in its own form. */
export const PROMPTED_ROLES = ".maestro/agents";

/** The part of a prompt that gives a role, if it is one of the `PROMPTED_ROLES`. */
export function describeRole(name: string, files: Files): string | undefined {
  const text = /^\w[\w.-]*$/.test(name) && files.read(`${PROMPTED_ROLES}/${name}.md`);
  // Another harness of the project may have started the worker in that role already.
  return text
    ? `Your role, unless you were started with one:\n${splitFrontMatter(text).body.trim()}`
    : undefined;
}

/** The project-relative `SKILL.md` of a skill. */
export function skillFileOf(name: string, files: Files): string | undefined {
  return SKILL_FOLDERS.map((folder) => `${folder}/${name}/SKILL.md`).find((path) =>
    files.read(path) !== undefined
  );
}

/** The names of the roles in any harness's `.NAME/agents/`: those of their files, and those that they declare. */
export function listRoles(files: Files): string[] {
  return roleFolders(files).flatMap((folder) =>
    files.list(folder).flatMap((file) => {
      const declared = declaredRole(files.read(`${folder}/${file}`));
      return [file.split(".")[0], ...declared ? [declared] : []];
    })
  );
}

/** The name that a role's file gives it, in Markdown or TOML. */
export function declaredRole(text = ""): string | undefined {
  return /^name\s*[:=]\s*["']?([^"'\s]+)/m.exec(text)?.[1];
}

function roleFolders(files: Files): string[] {
  return files.list(".").filter((name) => name.startsWith(".") && name !== ".git").map((name) =>
    `${name}/agents`
  );
}

/** A harness that has skills but no roles is not missing any. */
export function lacksRole(name: string, files: Files): boolean {
  if (STOCK_ROLES.test(name)) return false;
  const folders = roleFolders(files);
  if (folders.some((folder) => files.list(folder).some((file) => file.startsWith(`${name}.`)))) return false;
  const roles = listRoles(files);
  if (roles.includes(name)) return false;
  return roles.length > 0 || SKILL_FOLDERS.every((folder) => !files.list(folder).length);
}

export function describeNotInstalled(kind: "skill" | "agent", name: string): string {
  return `The ${kind} "${name}" is not installed in this project, so the step may run without it`;
}
