import { MaestroError } from "../../engine/workflow/errors.ts";
import { didYouMean } from "../../engine/workflow/suggest.ts";
import { INCOMING_FOLDER, readDrop } from "../../engine/builtins/memory/consolidate.ts";
import {
  domainName,
  handWrittenDomains,
  knowledgePath,
  knownOf,
  type Lesson,
  type Lessons,
  readLessons,
  renderedThreshold,
  thresholdOf,
  writeLessons,
} from "../../engine/builtins/memory/lessons.ts";
import type { Call } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { printable } from "../terminal/printable.ts";

export async function memory(call: Call): Promise<void> {
  const { files } = call.project;
  const threshold = renderedThreshold(files) ?? thresholdOf(await call.project.config());
  const [first, ...rest] = call.positionals;
  if (first === "forget" && rest.length === 2) {
    return await forget(call, domainName(rest[0]) ?? rest[0], rest[1], threshold);
  }
  if (first === "forget" || rest.length) {
    throw new MaestroError(
      "usage",
      "Cannot read those arguments",
      "Write: maestro memory [DOMAIN], or maestro memory forget DOMAIN KEY",
    );
  }

  const all = readLessons(files);
  const wanted = first && (domainName(first) ?? first);
  const written = handWrittenDomains(files).filter((domain) => !wanted || domainName(domain) === wanted);
  const chosen = !wanted
    ? [...all]
    : written.length && !all.has(wanted)
    ? []
    : [[wanted, lessonsOf(all, wanted)] as const];
  const domains = chosen.map(
    ([domain, lessons]) => {
      const known = knownOf(lessons, threshold);
      return { domain, known, waiting: lessons.filter((lesson) => !known.includes(lesson)) };
    },
  );
  const incoming = files.list(INCOMING_FOLDER).filter((name) => name.endsWith(".json")).map((name) => {
    const drop = readDrop(files, name);
    return {
      file: `${INCOMING_FOLDER}/${name}`,
      ...(typeof drop === "string" ? { error: drop } : { lessons: drop.length }),
    };
  });
  if (call.has("json")) return call.print({ threshold, domains, hand_written: written, incoming });

  const standing = ({ authoritative, slugs }: Lesson): string =>
    authoritative ? "authoritative" : `${slugs.length} of ${threshold} runs`;
  const sections = domains.map(({ domain, known, waiting }) => {
    const rows = [...known, ...waiting].map((
      lesson,
    ) => [known.includes(lesson) ? "known" : "waiting", lesson.key, standing(lesson), lesson.text]);
    return printable(domain) + (rows.length ? `\n${columns(rows)}` : "");
  });
  for (const domain of written) {
    sections.push(printable(`${domain}\nknown, as written by hand in ${knowledgePath(domain)}`));
  }
  if (incoming.length) {
    sections.push(
      `Not yet consolidated\n${
        columns(
          incoming.map((
            drop,
          ) => [
            drop.file,
            "error" in drop ? drop.error : `${drop.lessons} lesson${drop.lessons === 1 ? "" : "s"}`,
          ]),
        )
      }`,
    );
  }
  call.print(
    sections.join("\n\n") || "Nothing is known or waiting yet. Runs leave lessons at their retrospect step.",
  );
}

function forget({ project, print }: Call, domain: string, key: string, threshold: number): Promise<void> {
  return project.exclusive("memory", () => {
    const all = readLessons(project.files);
    const lessons = lessonsOf(all, domain);
    const others = lessons.filter((lesson) => lesson.key !== key);
    if (others.length === lessons.length) {
      const hint = didYouMean(key, lessons.map((lesson) => lesson.key));
      throw new MaestroError(
        "setup",
        `"${domain}" has no lesson "${key}"${hint}`,
        `List them with "maestro memory ${domain}"`,
      );
    }
    writeLessons(project.files, all.set(domain, others), threshold);
    print(`Forgot "${key}". Runs that have already started keep their snapshot.`);
  });
}

function lessonsOf(all: Lessons, domain: string): Lesson[] {
  const lessons = all.get(domain);
  if (lessons) return lessons;
  throw new MaestroError(
    "setup",
    `There is no domain "${domain}"${didYouMean(domain, all.keys())}`,
    'List them with "maestro memory"',
  );
}
