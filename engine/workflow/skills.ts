import { type Document, readDocument } from "./document/document.ts";
import { splitFrontMatter } from "../base/front_matter.ts";
import { isValues, type Values } from "../base/json.ts";
import { SKILL_FOLDERS, type SkillInfo, type Sources } from "./sources.ts";
import { normalizeText } from "../base/text.ts";

export interface ParsedSkill {
  name?: string;
  description?: string;
  entryScript?: string;
  scriptFault?: string;
  /** All of the front matter. */
  fields: Values;
  body: string;
}

/** What a skill with no `entry_script` runs, if it has this file. */
export const DEFAULT_ENTRY_SCRIPT = "scripts/run.py";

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
  const { head, body } = splitFrontMatter(text);
  const document = head === undefined ? undefined : frontMatter(head);
  const value = document?.value;
  const fields = isValues(value) ? value : {};
  const field = (key: string): string | undefined =>
    typeof fields[key] === "string" ? fields[key].trim() || undefined : undefined;
  return {
    name: field("name"),
    description: field("description"),
    entryScript: field("entry_script"),
    scriptFault: scriptFault(text, document),
    fields,
    body,
  };
}

/** Left unsaid, a slip would turn a DAG's script into an agent step, and have a model do its work. */
function scriptFault(text: string, head: Document | undefined): string | undefined {
  if (isValues(head?.value)) {
    const slip = Object.keys(head.value).find((key) => /^entry[-_]?script$/i.test(key));
    return slip && slip !== "entry_script" ? `Write "entry_script", not "${slip}"` : undefined;
  }
  if (!/^[^\S\n]*entry_script *:/m.test(head?.text ?? text.split(/^#/m, 1)[0])) return undefined;
  return head?.problems[0]?.message ??
    'Put its keys between two "---" lines, each with a space after its colon';
}

/** Harnesses take a description with a bare ": " in it, which YAML does not; such a line is read as text. */
function frontMatter(text: string): Document {
  const quoted = (_: string, key: string, value: string): string => `${key} ${JSON.stringify(value)}`;
  const document = readDocument("SKILL.md", text);
  if (document.value !== undefined) return document;
  return readDocument("SKILL.md", text.replace(/^([\w-]+:) +([^\s"'|>].*)$/gm, quoted));
}

/** The skill in the first of the harnesses' folders that has one of this name. */
export function findSkill(name: string, sources: Sources): SkillInfo | undefined {
  if (/^\.{0,2}$|[\\/]/.test(name)) return undefined;
  for (const folder of SKILL_FOLDERS) {
    const directory = `${folder}/${name}`;
    const text = sources.read(`${directory}/SKILL.md`);
    if (text === undefined) continue;
    const { description, entryScript: named, scriptFault } = parseSkill(text);
    const hasDefault = !named && sources.read(`${directory}/${DEFAULT_ENTRY_SCRIPT}`) !== undefined;
    const entryScript = hasDefault ? DEFAULT_ENTRY_SCRIPT : named;
    return {
      name,
      directory,
      ...(description && { description }),
      ...(entryScript && { entryScript }),
      ...(scriptFault && { scriptFault }),
    };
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
