import { isValues, tryParseJson } from "../../workflow/json.ts";
import { PACKAGE_WORKFLOWS } from "../../workflow/sources.ts";
import { truncate } from "../../workflow/text.ts";
import { runFolder, type State } from "../../run/state.ts";
import type { Files } from "../../run/world.ts";
import type { Builtin, BuiltinContext } from "../builtin.ts";
import {
  domainName,
  knownOf,
  type Lessons,
  MEMORY_FOLDER,
  readLessons,
  thresholdOf,
  writeLessons,
} from "./lessons.ts";

export const INCOMING_FOLDER = `${MEMORY_FOLDER}/incoming`;

/** The one workflow whose lessons are known without other runs agreeing. */
const BOOTSTRAP_WORKFLOW = `${PACKAGE_WORKFLOWS}/build-knowledge.yaml`;
const MAX_LESSON_LENGTH = 1_000;

interface Dropped {
  domain: string;
  key: string;
  text: string;
  authoritative: boolean;
}

/** The lessons of one run's drop, or what is wrong with it. */
export function readDrop(files: Files, name: string): Dropped[] | string {
  const drop = tryParseJson(files.read(`${INCOMING_FOLDER}/${name}`) ?? "");
  if (!isValues(drop) || !Array.isArray(drop.lessons)) {
    return 'it is not JSON of the form {"slug": ..., "lessons": [...]}';
  }
  const lessons: Dropped[] = [];
  for (const [index, lesson] of drop.lessons.entries()) {
    const { domain, key, text, authoritative } = isValues(lesson) ? lesson : {} as Record<string, undefined>;
    if (
      typeof domain !== "string" || typeof key !== "string" || typeof text !== "string" || !key.trim() ||
      !text.trim()
    ) {
      return `lesson ${index + 1} needs a domain, a key and a text`;
    }
    const name = domainName(domain);
    if (!name) {
      return `the domain ${
        JSON.stringify(truncate(domain, 60))
      } may hold only letters, digits, ".", "_" and "-"`;
    }
    if (text.length > MAX_LESSON_LENGTH) {
      return `lesson ${index + 1} is longer than ${MAX_LESSON_LENGTH} characters`;
    }
    // On one line, so that a lesson stays one bullet of a prompt.
    lessons.push({
      domain: name,
      key: key.trim(),
      text: text.trim().replace(/\s+/g, " "),
      authoritative: authoritative === true,
    });
  }
  return lessons;
}

export const consolidateMemory: Builtin = (args, context) =>
  context.exclusive("memory", () => {
    const { files, config, run } = context;
    const threshold = Number(args.threshold) || thresholdOf(config);
    const all = readLessons(files);
    const folded: string[] = [];
    const skipped: string[] = [];
    const complaints: string[] = [];
    for (const name of files.list(INCOMING_FOLDER).filter((name) => name.endsWith(".json"))) {
      // The file's name says whose it is, so one file can never count as several runs.
      const slug = name.slice(0, -5);
      const drop = readDrop(files, name);
      if (typeof drop === "string") {
        skipped.push(`${INCOMING_FOLDER}/${name}: ${drop}`);
        if (slug === run?.state.inputs.slug) complaints.push(skipped.at(-1)!);
        continue;
      }
      fold(all, drop, slug, isBootstrap(context, slug));
      folded.push(`${INCOMING_FOLDER}/${name}`);
    }
    writeLessons(files, all, threshold);
    // Only now: folding a drop twice changes nothing, but losing one would.
    for (const path of folded) files.remove(path);

    const known = [...all.values()].map((lessons) => knownOf(lessons, threshold).length);
    const promoted = known.reduce((sum, count) => sum + count, 0);
    const candidates = [...all.values()].flat().length - promoted;
    return { outputs: { promoted, candidates, domains: known.filter(Boolean).length, skipped }, complaints };
  });

function fold(all: Lessons, drop: Dropped[], slug: string, trusted: boolean): void {
  for (const { domain, key, text, authoritative: claimed } of drop) {
    const lessons = all.get(domain) ?? [];
    all.set(domain, lessons);
    const authoritative = claimed && trusted;
    const lesson = lessons.find((other) => other.key === key);
    if (!lesson) lessons.push({ key, text, slugs: [slug], authoritative });
    else {
      // An ordinary run must not put its own words under the bootstrap's authority.
      if (trusted || !lesson.authoritative) lesson.text = text;
      lesson.authoritative ||= authoritative;
      if (!lesson.slugs.includes(slug)) lesson.slugs.push(slug);
    }
  }
}

/** Whether a slug is a live run of the bootstrap workflow. Another run may be the one that folds its drop. */
function isBootstrap({ files, run }: BuiltinContext, slug: string): boolean {
  const stored = (): unknown => tryParseJson(files.read(`${runFolder(slug)}/state.yaml`) ?? "");
  const state = (run?.state.slug === slug ? run.state : stored()) as State | undefined;
  return state?.workflow?.file === BOOTSTRAP_WORKFLOW && state.run?.status === "running";
}
