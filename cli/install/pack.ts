// Sorts the files that Maestro carries into skills, roles and workflows.
import { basename, dirname } from "pathe";
import { isValues } from "../../engine/base/json.ts";
import { parseSkill } from "../../engine/workflow/skills.ts";
import { PACKS } from "../packs.ts";

/** The text of each carried file, by its path in the source tree. */
export type PackFiles = Record<string, string>;

export interface Skill {
  name: string;
  stacks: string[];
  /** By path within the skill's folder. */
  files: Record<string, string>;
}

export interface Role {
  name: string;
  description: string;
  /** Claude Code's tool names; without a list, the role has every tool. */
  tools?: string;
  stacks: string[];
  instructions: string;
}

export interface PackContents {
  skills: Skill[];
  roles: Role[];
  /** Workflows, their scenario tests and the schemas, by installed path. */
  shared: Record<string, string>;
}

const LEAD_SKILL = "maestro";

/** An installed workflow, rather than its scenarios. */
export const WORKFLOW_FILE = /^\.maestro\/workflows\/[^/]+(?<!\.test)\.ya?ml$/;

/** The files of the packs that this build carries. */
export async function loadPack(): Promise<PackContents> {
  const pack = sortPack(Object.assign({}, ...await Promise.all(PACKS.map((pack) => pack.files?.()))));
  return {
    ...pack,
    skills: pack.skills.map((skill) => skill.name === LEAD_SKILL ? skill : byNameOnly(skill)),
  };
}

/**
 * Keeps a skill out of the list that goes with every request. A person still calls it by name, and a worker's prompt
 * gives its path. The key is added here since the open specification, which the sources follow, lacks it.
 */
function byNameOnly(skill: Skill): Skill {
  const text = skill.files["SKILL.md"].replace("\n---\n", "\ndisable-model-invocation: true\n---\n");
  return { ...skill, files: { ...skill.files, "SKILL.md": text } };
}

export function isUnlisted({ files }: Skill): boolean {
  return /^disable-model-invocation: true$/m.test(files["SKILL.md"]);
}

export function sortPack(files: PackFiles): PackContents {
  const pack: PackContents = { skills: [], roles: [], shared: {} };
  const skillsByFolder = new Map<string, Skill>();
  for (const [path, text] of Object.entries(files)) {
    if (!path.startsWith("skills/") || basename(path) !== "SKILL.md") continue;
    const { name = basename(dirname(path)), stacks } = describedIn(text);
    skillsByFolder.set(dirname(path), { name, stacks, files: {} });
  }
  pack.skills = [...skillsByFolder.values()];

  for (const [path, text] of Object.entries(files)) {
    let folder = dirname(path);
    while (folder !== "." && !skillsByFolder.has(folder)) folder = dirname(folder);
    const skill = skillsByFolder.get(folder);
    if (skill) skill.files[path.slice(folder.length + 1)] = text;
    else if (!path.startsWith("skills/")) pack.shared[`.maestro/${path}`] = text;
    else if (path.endsWith(".md")) {
      const { name, description, tools, stacks, body } = describedIn(text);
      if (name && description) pack.roles.push({ name, description, tools, stacks, instructions: body });
    }
  }
  return pack;
}

/** The pack without the skills and roles of other stacks. */
export function forStacks(pack: PackContents, stacks: string[]): PackContents {
  const wanted = (item: Skill | Role): boolean =>
    item.stacks.length === 0 || item.stacks.some((stack) => stacks.includes(stack));
  return { ...pack, skills: pack.skills.filter(wanted), roles: pack.roles.filter(wanted) };
}

/** The files of some skills by path, as a harness finds them in one folder. */
export function skillFilesIn(folder: string, skills: Skill[]): Record<string, string> {
  return Object.fromEntries(
    skills.flatMap(({ name, files }) =>
      Object.entries(files).map(([path, text]) => [`${folder}/${name}/${path}`, text])
    ),
  );
}

/** What the front matter of a skill or a role says. */
function describedIn(text: string): Partial<Role> & { stacks: string[]; body: string } {
  const { name, description, fields: { metadata, tags, tools }, body } = parseSkill(text);
  const listed = String((isValues(metadata) ? metadata.tags : undefined) ?? tags ?? "");
  const stacks = Array.from(listed.matchAll(/\bstack:([\w-]+)/g), (match) => match[1]);
  return {
    name,
    description,
    tools: tools ? [tools].flat().join(", ") : undefined,
    stacks,
    body: body.trimStart(),
  };
}
