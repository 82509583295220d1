/**
 * The files under `.maestro/memory/`. Candidates are the record; knowledge and the index are rendered from them.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { isValues, tryParseJson, type Values } from "../../base/json.ts";
import { setting } from "../../run/settings.ts";
import { KNOWLEDGE_FOLDER, MEMORY_FOLDER } from "../../run/state.ts";
import type { Files } from "../../run/world.ts";

/** In a file of its own, so that the others keep the layout that the Python reference reads and writes. */
const FORMAT_FILE = `${MEMORY_FOLDER}/format.json`;
const MEMORY_FORMAT = 1;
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

export function thresholdOf(config: Values): number {
  return Number(setting(config, "memory", "promote_threshold")) || DEFAULT_THRESHOLD;
}

/** The threshold that the knowledge was last rendered with, which a step's arguments may have set. */
export function renderedThreshold(files: Files): number | undefined {
  const stored = tryParseJson(files.read(FORMAT_FILE) ?? "");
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
  const stored = tryParseJson(files.read(FORMAT_FILE) ?? "");
  if (isValues(stored) && Number(stored.format) > MEMORY_FORMAT) {
    throw new MaestroError(
      "setup",
      `${MEMORY_FOLDER} was written by a newer Maestro than this one`,
      "Upgrade Maestro",
    );
  }
  const names = files.list(`${MEMORY_FOLDER}/candidates`).filter((name) => name.endsWith(".json"));
  return new Map(names.map((name) => {
    const path = `${MEMORY_FOLDER}/candidates/${name}`;
    const lessons = tryParseJson(files.read(path) ?? "");
    if (Array.isArray(lessons) && lessons.every(isLesson)) {
      return [name.slice(0, -5), lessons as unknown as Lesson[]];
    }
    throw new MaestroError(
      "setup",
      `${path} is damaged`,
      "Nothing was changed. Resolve any merge conflict in it, or restore it from git",
    );
  }));
}

/** Stores the candidates, and renders from them what is known. */
export function writeLessons(files: Files, all: Lessons, threshold: number): void {
  const put = (path: string, text: string | undefined): void => {
    if (text === undefined) files.remove(path);
    else if (files.read(path) !== text) files.write(path, text);
  };
  const domains = [...all].sort(([a], [b]) => a < b ? -1 : 1);
  for (const [domain] of domains) refuseHandWritten(files, domain);
  put(FORMAT_FILE, `${JSON.stringify({ format: MEMORY_FORMAT, threshold })}\n`);
  const index: string[] = [];
  for (const [domain, lessons] of domains) {
    lessons.sort((a, b) => a.key < b.key ? -1 : 1);
    put(
      `${MEMORY_FOLDER}/candidates/${domain}.json`,
      lessons.length ? `${JSON.stringify(lessons, null, 2)}\n` : undefined,
    );
    const bullets = knownOf(lessons, threshold).map(bulletOf);
    put(
      knowledgePath(domain),
      bullets.length ? `# ${domain} — lessons from earlier runs\n\n${bullets.join("")}` : undefined,
    );
    if (bullets.length) index.push(`- [${domain}](knowledge/${domain}.md): ${bullets.length} known\n`);
  }
  put(`${MEMORY_FOLDER}/index.md`, `# Memory\n\n${index.join("") || "Nothing is known yet.\n"}`);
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
