/**
 * The files under `.maestro/memory/`. The record is in `lessons/`, a file for each change, written once so that any
 * two clones merge. Knowledge and the index are rendered from it, and git ignores them.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues, tryParseJson, type Values } from "../../base/json.ts";
import type { BuiltinContext } from "../../run/builtins/builtin.ts";
import { setting } from "../../run/settings.ts";
import { KNOWLEDGE_FOLDER, MEMORY_FOLDER } from "../../run/state.ts";
import type { Files } from "../../run/world.ts";

const CHANGES_FOLDER = `${MEMORY_FOLDER}/lessons`;
const IGNORE_FILE = `${MEMORY_FOLDER}/.gitignore`;
/** Format 1, like the Python reference, kept the sum of all changes. It is only ever read, as where they start. */
const CANDIDATES_FOLDER = `${MEMORY_FOLDER}/candidates`;
const FORMAT_FILE = `${MEMORY_FOLDER}/format.json`;
const MEMORY_FORMAT = 2;
const DEFAULT_THRESHOLD = 3;
const MAX_KNOWN_PER_DOMAIN = 40;

export interface Lesson {
  key: string;
  text: string;
  /** The distinct runs that have reported it. */
  slugs: string[];
  authoritative: boolean;
}

export type Lessons = Map<string, Lesson[]>;

export interface Reported {
  domain: string;
  key: string;
  text: string;
  authoritative: boolean;
}

export interface MemoryChange {
  threshold: number;
  /** `trusted`: the run is of the workflow whose lessons need no other run to agree. */
  drops?: { slug: string; trusted: boolean; lessons: Reported[] }[];
  forget?: { domain: string; key: string };
}

export function thresholdOf(config: Values): number {
  return Number(setting(config, "memory", "promote_threshold")) || DEFAULT_THRESHOLD;
}

/** The threshold that the knowledge was last rendered with, which a step's arguments may have set. */
export function renderedThreshold(files: Files): number | undefined {
  const stored = tryParseJson(files.read(changeFiles(files).at(-1) ?? FORMAT_FILE) ?? "");
  return isValues(stored) && Number(stored.threshold) || undefined;
}

/** The domains that runs are told of from a file that a person wrote. */
export function handWrittenDomains(files: Files): string[] {
  return files.list(KNOWLEDGE_FOLDER).filter((name) => name.endsWith(".md"))
    .map((name) => name.slice(0, -3)).filter((domain) => isHandWritten(files, domain));
}

/** A domain as it names a file; `undefined` if it could name anything else. */
export function domainName(written: string): string | undefined {
  const domain = written.normalize().trim().toLowerCase().replace(/\s+/g, "-");
  return /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,79}$/u.test(domain) && !domain.includes("..") ? domain : undefined;
}

/** The lessons that runs are told: authoritative ones first, then the most seen. */
export function knownOf(lessons: Lesson[], threshold: number): Lesson[] {
  return lessons.filter(({ authoritative, slugs }) => authoritative || slugs.length >= threshold)
    .sort((a, b) => Number(b.authoritative) - Number(a.authoritative) || b.slugs.length - a.slugs.length)
    .slice(0, MAX_KNOWN_PER_DOMAIN);
}

/** @throws {MaestroError} If a file is damaged or from a newer version. */
export function readLessons(files: Files): Lessons {
  refuseNewer(tryParseJson(files.read(FORMAT_FILE) ?? ""));
  const all: Lessons = new Map();
  for (const name of files.list(CANDIDATES_FOLDER).filter((name) => name.endsWith(".json"))) {
    const lessons = tryParseJson(files.read(`${CANDIDATES_FOLDER}/${name}`) ?? "");
    if (!Array.isArray(lessons) || !lessons.every(isLesson)) throw damaged(`${CANDIDATES_FOLDER}/${name}`);
    all.set(name.slice(0, -5), lessons as unknown as Lesson[]);
  }
  for (const path of changeFiles(files)) {
    const change = tryParseJson(files.read(path) ?? "");
    refuseNewer(change);
    if (!isChange(change)) throw damaged(path);
    applyChange(all, change);
  }
  return sorted(all);
}

/** Records a change, if it is one, and renders what is then known. */
export async function changeLessons(
  { files, now, isStashed }: Pick<BuiltinContext, "files" | "now" | "isStashed">,
  change: MemoryChange,
): Promise<Lessons> {
  const all = readLessons(files);
  applyChange(all, change);
  for (const domain of all.keys()) refuseHandWritten(files, domain);
  if (change.drops?.length || change.forget || (all.size && change.threshold !== renderedThreshold(files))) {
    const text = `${JSON.stringify({ format: MEMORY_FORMAT, ...change })}\n`;
    // Changes apply in the order of their names, so a slow clock must not put this one before any that it saw.
    const latest = parseInt(changeFiles(files).at(-1)?.slice(CHANGES_FOLDER.length + 1) ?? "0");
    const time = String(Math.max(now, latest + 1)).padStart(13, "0");
    files.write(`${CHANGES_FOLDER}/${time}-${digest(text).slice(0, 8)}.jsonl`, text);
  }
  // What `git stash --all` took is left for git to bring back. Runs are told from the record meanwhile.
  const isAway = files.kind(IGNORE_FILE) === "missing" && await isStashed?.(IGNORE_FILE);
  if (!isAway) render(files, sorted(all), change.threshold);
  return all;
}

/** What runs are told, by domain. It comes from the record, since a pull leaves the rendered files behind. */
export function knowledgeIn(files: Files): Record<string, string> {
  const domains = files.list(KNOWLEDGE_FOLDER).filter((name) => name.endsWith(".md"))
    .map((name) => name.slice(0, -3));
  const knowledge = new Map(domains.map((domain) => [domain, files.read(knowledgePath(domain)) ?? ""]));
  const threshold = changeFiles(files).length ? renderedThreshold(files) ?? DEFAULT_THRESHOLD : undefined;
  for (const [domain, lessons] of threshold ? readLessons(files) : []) {
    if (isHandWritten(files, domain)) continue;
    const page = pageOf(domain, knownOf(lessons, threshold!));
    if (page) knowledge.set(domain, page);
    else knowledge.delete(domain);
  }
  return Object.fromEntries(knowledge);
}

function applyChange(all: Lessons, { drops = [], forget }: MemoryChange): void {
  for (const { slug, trusted, lessons: reported } of drops) {
    for (const { domain, key, text, authoritative: claimed } of reported) {
      const lessons = all.get(domain) ?? [];
      all.set(domain, lessons);
      const authoritative = claimed && trusted;
      const lesson = lessons.find((other) => isSameKey(other.key, key));
      if (!lesson) lessons.push({ key, text, slugs: [slug], authoritative });
      else {
        // An ordinary run must not put its own words under the bootstrap's authority.
        if (trusted || !lesson.authoritative) lesson.text = text;
        lesson.authoritative ||= authoritative;
        if (!lesson.slugs.includes(slug)) lesson.slugs.push(slug);
      }
    }
  }
  const lessons = forget && all.get(forget.domain);
  if (lessons) all.set(forget.domain, lessons.filter(({ key }) => !isSameKey(key, forget.key)));
}

function sorted(all: Lessons): Lessons {
  for (const lessons of all.values()) lessons.sort((a, b) => a.key < b.key ? -1 : 1);
  return new Map([...all].sort(([a], [b]) => a < b ? -1 : 1));
}

/** A page that format 1 rendered is tracked, so it is left as it is: two clones' new ones would conflict. */
function render(files: Files, all: Lessons, threshold: number): void {
  const pages = new Map<string, string | undefined>();
  const index: string[] = [];
  for (const [domain, lessons] of all) {
    const known = knownOf(lessons, threshold);
    pages.set(`knowledge/${domain}.md`, pageOf(domain, known));
    if (known.length) index.push(`- [${domain}](knowledge/${domain}.md): ${known.length} known\n`);
  }
  pages.set("index.md", `# Memory\n\n${index.join("") || "Nothing is known yet.\n"}`);
  const ignored = new Set(files.read(IGNORE_FILE)?.split("\n"));
  const ours = [...pages].filter(([name]) =>
    ignored.has(`/${name}`) || files.kind(`${MEMORY_FOLDER}/${name}`) === "missing"
  );
  const put = (path: string, text: string | undefined): void => {
    if (text === undefined) files.remove(path);
    else if (files.read(path) !== text) files.write(path, text);
  };
  const names = [".gitignore", ...ours.flatMap(([name, text]) => text ? name : [])];
  put(IGNORE_FILE, names.map((name) => `/${name}\n`).join(""));
  for (const [name, text] of ours) put(`${MEMORY_FOLDER}/${name}`, text);
}

function pageOf(domain: string, known: Lesson[]): string | undefined {
  return known.length
    ? `# ${domain} — lessons from earlier runs\n\n${known.map(bulletOf).join("")}`
    : undefined;
}

function changeFiles(files: Files): string[] {
  return files.list(CHANGES_FOLDER).filter((name) => /^\d+-\w+\.jsonl$/.test(name))
    .map((name) => `${CHANGES_FOLDER}/${name}`);
}

function isChange(value: unknown): value is MemoryChange {
  const isReported = (lesson: unknown): boolean =>
    isValues(lesson) && typeof lesson.key === "string" && typeof lesson.text === "string" &&
    domainName(String(lesson.domain)) === lesson.domain;
  const drops = isValues(value) ? value.drops ?? [] : undefined;
  return Array.isArray(drops) &&
    drops.every((drop) => isValues(drop) && Array.isArray(drop.lessons) && drop.lessons.every(isReported));
}

function refuseNewer(stored: unknown): void {
  if (!isValues(stored) || !(Number(stored.format) > MEMORY_FORMAT)) return;
  throw new MaestroError(
    "setup",
    `${MEMORY_FOLDER} was written by a newer Maestro than this one`,
    "Upgrade Maestro",
  );
}

function damaged(path: string): MaestroError {
  return new MaestroError(
    "setup",
    `${path} is damaged`,
    "Nothing was changed. Resolve any merge conflict in it, or restore it from git",
  );
}

export function knowledgePath(domain: string): string {
  return `${KNOWLEDGE_FOLDER}/${domain}.md`;
}

function bulletOf({ text, authoritative, slugs }: Lesson): string {
  const standing = authoritative ? "authoritative" : `seen: ${slugs.length} — ${slugs.slice(-5).join(", ")}`;
  return `- ${text} _(${standing})_\n`;
}

function isHandWritten(files: Files, domain: string): boolean {
  return files.read(knowledgePath(domain))?.startsWith(`# ${domain} — `) === false;
}

function refuseHandWritten(files: Files, domain: string): void {
  if (!isHandWritten(files, domain)) return;
  throw new MaestroError(
    "setup",
    `${knowledgePath(domain)} was written by hand, and the lessons of "${domain}" would replace it`,
    "Nothing was changed. Rename it to a domain of its own",
  );
}

function isLesson(value: unknown): boolean {
  return isValues(value) && typeof value.key === "string" && typeof value.text === "string" &&
    Array.isArray(value.slugs);
}

/** Keys are written by different agents, whose letter case and spacing differ. */
export function isSameKey(one: string, other: string): boolean {
  const fold = (key: string): string => key.trim().toLowerCase().normalize().replace(/\s+/g, " ");
  return fold(one) === fold(other);
}
