import { readDocument } from "./document.ts";
import { isValues, type Values } from "./json.ts";
import { SKILL_FOLDERS, type SkillInfo, type Sources } from "./sources.ts";
import { normalizeText } from "./text.ts";

export interface ParsedSkill {
  name?: string;
  description?: string;
  entryScript?: string;
  /** All of the front matter. */
  fields: Values;
  body: string;
}

/** The program that runs an entry script, by extension. Any other script is run directly. */
const INTERPRETERS = new Map([
  ["py", ["python3"]],
  ["sh", ["bash"]],
  ["js", ["node"]],
  ["ps1", ["pwsh", "-File"]],
]);

/** Splits a `SKILL.md` into its front matter and body. */
export function parseSkill(source: string): ParsedSkill {
  const text = normalizeText(source);
  const match = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/.exec(text);
  const fields = match ? frontMatter(match[1]) : {};
  const field = (key: string): string | undefined =>
    typeof fields[key] === "string" ? fields[key].trim() || undefined : undefined;
  return {
    name: field("name"),
    description: field("description"),
    entryScript: field("entry_script"),
    fields,
    body: text.slice(match?.[0].length ?? 0),
  };
}

/** Harnesses take a description with a bare ": " in it, which YAML does not; such a line is read as text. */
function frontMatter(text: string): Values {
  const quoted = (_: string, key: string, value: string): string => `${key} ${JSON.stringify(value)}`;
  const value = readDocument("SKILL.md", text).value ??
    readDocument("SKILL.md", text.replace(/^([\w-]+:) +([^\s"'|>].*)$/gm, quoted)).value;
  return isValues(value) ? value : {};
}

/** The skill in the first of the harnesses' folders that has one of this name. */
export function findSkill(name: string, sources: Sources): SkillInfo | undefined {
  if (/^\.{0,2}$|[\\/]/.test(name)) return undefined;
  for (const folder of SKILL_FOLDERS) {
    const directory = `${folder}/${name}`;
    const text = sources.read(`${directory}/SKILL.md`);
    if (text === undefined) continue;
    const { description, entryScript } = parseSkill(text);
    return { name, directory, ...(description && { description }), ...(entryScript && { entryScript }) };
  }
}

export function listSkills(sources: Sources): SkillInfo[] {
  const names = new Set(SKILL_FOLDERS.flatMap((folder) => sources.list(folder)));
  return [...names].sort().flatMap((name) => findSkill(name, sources) ?? []);
}

/** The argv that runs an entry script from its skill's folder. */
export function entryCommand(entryScript: string): string[] {
  const interpreter = INTERPRETERS.get(entryScript.split(".").at(-1)!.toLowerCase());
  return interpreter ? [...interpreter, entryScript] : [`./${entryScript}`];
}
