// Sorts the files that Maestro carries into skills, roles and workflows.
import { basename, dirname } from "pathe";
import { parse } from "yaml";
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

interface Frontmatter {
  name?: string;
  description?: string;
  tools?: string;
  tags?: string | string[];
  metadata?: { tags?: string };
}

/** The files of the packs that this build carries. */
export async function loadPack(): Promise<PackContents> {
  return sortPack(Object.assign({}, ...await Promise.all(PACKS.map((pack) => pack.files?.()))));
}

export function sortPack(files: PackFiles): PackContents {
  const pack: PackContents = { skills: [], roles: [], shared: {} };
  const skillsByFolder = new Map<string, Skill>();
  for (const [path, text] of Object.entries(files)) {
    if (!path.startsWith("skills/") || basename(path) !== "SKILL.md") continue;
    const { name = basename(dirname(path)), stacks } = splitFrontmatter(text);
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
      const { name, description, tools, stacks, body } = splitFrontmatter(text);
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

function splitFrontmatter(text: string): Frontmatter & { stacks: string[]; body: string } {
  const [head = "", yaml = ""] = /^---\n(.*?)\n---\n/s.exec(text) ?? [];
  const frontmatter: Frontmatter = parse(yaml) ?? {};
  const tags = String(frontmatter.metadata?.tags ?? frontmatter.tags ?? "");
  const stacks = Array.from(tags.matchAll(/\bstack:([\w-]+)/g), (match) => match[1]);
  return { ...frontmatter, stacks, body: text.slice(head.length).trimStart() };
}
