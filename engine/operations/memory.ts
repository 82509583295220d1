/**
 * Looking at what runs have learnt, and taking a lesson back.
 *
 * @module
 */
import { MaestroError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import type { Project } from "../store/project.ts";
import { INCOMING_FOLDER } from "../run/state.ts";
import { builtinContext } from "../runtime/builtins.ts";
import { readDrop } from "../builtins/memory/consolidate.ts";
import {
  changeLessons,
  domainName,
  handWrittenDomains,
  isSameKey,
  knownOf,
  type Lesson,
  type Lessons,
  readLessons,
  renderedThreshold,
  thresholdOf,
} from "../builtins/memory/lessons.ts";

export interface DomainSummary {
  domain: string;
  known: Lesson[];
  waiting: Lesson[];
}

/** A file of lessons that has yet to be consolidated: how many it holds, or why it cannot be read. */
export type DropSummary = { file: string; lessons: number } | { file: string; error: string };

export interface MemorySummary {
  /** How many runs must report a lesson before it is known. */
  threshold: number;
  domains: DomainSummary[];
  hand_written: string[];
  incoming: DropSummary[];
}

/** @throws {MaestroError} If a domain is named and there is none such. */
export async function summarizeMemory(project: Project, named?: string): Promise<MemorySummary> {
  const { files } = project;
  const threshold = await thresholdIn(project);
  const all = new Map([...readLessons(files)].filter(([, lessons]) => lessons.length));
  const wanted = named && (domainName(named) ?? named);
  const written = handWrittenDomains(files).filter((domain) => !wanted || domainName(domain) === wanted);
  if (wanted && !all.has(wanted) && !written.length) throw unknownDomain(all, wanted);

  const domains = [...all].filter(([domain]) => !wanted || domain === wanted).map(([domain, lessons]) => {
    const known = knownOf(lessons, threshold);
    return { domain, known, waiting: lessons.filter((lesson) => !known.includes(lesson)) };
  });
  const incoming = files.list(INCOMING_FOLDER).filter((name) => name.endsWith(".json")).map((name) => {
    const file = `${INCOMING_FOLDER}/${name}`;
    const drop = readDrop(files, name);
    return typeof drop === "string" ? { file, error: drop } : { file, lessons: drop.length };
  });
  return { threshold, domains, hand_written: written, incoming };
}

/** @throws {MaestroError} If there is no such lesson. */
export async function forgetLesson(project: Project, named: string, key: string): Promise<void> {
  const threshold = await thresholdIn(project);
  const domain = domainName(named) ?? named;
  await project.exclusive("memory", async () => {
    const all = readLessons(project.files);
    const lessons = all.get(domain);
    if (!lessons) throw unknownDomain(all, domain);
    if (!lessons.some((lesson) => isSameKey(lesson.key, key))) {
      throw new MaestroError(
        "setup",
        `"${domain}" has no lesson "${key}"${didYouMean(key, lessons.map((lesson) => lesson.key))}`,
        `List them with "maestro memory ${domain}"`,
      );
    }
    await changeLessons(await builtinContext(project, undefined, []), { threshold, forget: { domain, key } });
  });
}

async function thresholdIn(project: Project): Promise<number> {
  return renderedThreshold(project.files) ?? thresholdOf(await project.config());
}

function unknownDomain(all: Lessons, domain: string): MaestroError {
  const message = `There is no domain "${domain}"${didYouMean(domain, all.keys())}`;
  return new MaestroError("setup", message, 'List them with "maestro memory"');
}
