import { isValues, type Json, tryParseJson } from "../../base/json.ts";
import { PACKAGE_WORKFLOWS } from "../../workflow/sources.ts";
import { truncate } from "../../base/text.ts";
import { sharedPath } from "../../run/ledger/files.ts";
import { INCOMING_FOLDER, RUNS_FOLDER, type State } from "../../run/state.ts";
import type { Files } from "../../run/world.ts";
import type { Builtin } from "../../run/builtins/builtin.ts";
import {
  changeLessons,
  domainName,
  knownOf,
  type MemoryChange,
  type Reported,
  thresholdOf,
} from "./lessons.ts";

/** The one workflow whose lessons are known without other runs agreeing. */
const BOOTSTRAP_WORKFLOW = `${PACKAGE_WORKFLOWS}/build-knowledge.yaml`;
const MAX_LESSON_LENGTH = 1_000;

/** The lessons of one run's drop, or what is wrong with it. */
export function readDrop(files: Files, name: string): Reported[] | string {
  const drop = tryParseJson(files.read(`${INCOMING_FOLDER}/${name}`) ?? "");
  if (!isValues(drop) || !Array.isArray(drop.lessons)) {
    return 'it is not JSON of the form {"slug": ..., "lessons": [...]}';
  }
  const lessons: Reported[] = [];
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
      const quoted = JSON.stringify(truncate(domain, 60));
      return `the domain ${quoted} may hold only letters, digits, ".", "_" and "-"`;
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

export const consolidateMemory: Builtin<
  { threshold?: number },
  { promoted: number; candidates: number; domains: number; skipped: Json[] }
> = (args, context) =>
  context.exclusive("memory", async () => {
    const { files, config, run } = context;
    const threshold = Number(args.threshold) || thresholdOf(config);
    const drops: MemoryChange["drops"] = [];
    const folded: string[] = [];
    const skipped: string[] = [];
    const complaints: string[] = [];
    const names = files.list(INCOMING_FOLDER).filter((name) => name.endsWith(".json"));
    const isOwn = (slug: string): boolean => run !== undefined && namesOf(run.state).includes(slug);
    const live = names.every((name) => isOwn(name.slice(0, -5))) ? [] : liveRuns(files);
    for (const name of names) {
      // The file's name says whose it is, so one file can never count as several runs.
      const slug = name.slice(0, -5);
      // Its writer may have yet to report, and would find its proof gone.
      if (!isOwn(slug) && live.some((state) => isAtWork(state) && namesOf(state).includes(slug))) continue;
      const drop = readDrop(files, name);
      if (typeof drop === "string") {
        skipped.push(`${INCOMING_FOLDER}/${name}: ${drop}`);
        if (isOwn(slug)) complaints.push(skipped.at(-1)!);
        continue;
      }
      const author = run?.state.slug === slug ? run.state : live.find((state) => state.slug === slug);
      drops.push({ slug, trusted: author?.workflow.file === BOOTSTRAP_WORKFLOW, lessons: drop });
      folded.push(`${INCOMING_FOLDER}/${name}`);
    }
    const all = await changeLessons(context, { threshold, drops });
    // Only now: folding a drop twice changes nothing, but losing one would.
    for (const path of folded) files.remove(path);

    const known = [...all.values()].map((lessons) => knownOf(lessons, threshold).length);
    const promoted = known.reduce((sum, count) => sum + count, 0);
    const candidates = [...all.values()].flat().length - promoted;
    return { outputs: { promoted, candidates, domains: known.filter(Boolean).length, skipped }, complaints };
  });

function liveRuns(files: Files): State[] {
  return files.list(RUNS_FOLDER).flatMap((slug) => {
    const state = tryParseJson(files.read(sharedPath(slug, "state")) ?? "") as unknown as State;
    return state?.slug === slug && state.run?.status === "running" ? [state] : [];
  });
}

/** What a run may call its drop: its own slug, or that of a run that it was given to look back on. */
function namesOf({ slug, inputs }: State): unknown[] {
  return [slug, ...Object.values(inputs)];
}

function isAtWork({ run, steps }: State): boolean {
  return run.cursors.some((step) => steps[step].node_type === "agent");
}
