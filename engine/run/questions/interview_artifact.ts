/**
 * The file of decisions that each round of an interview is merged into.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { isValues, mapStrings, tryParseJson, type Values } from "../../base/json.ts";
import { renderValue } from "../../workflow/templates/template.ts";
import type { Interview } from "./interview.ts";
import { lookupAt } from "../lookup.ts";
import { redactText } from "../redact.ts";
import type { Run } from "../run.ts";
import type { AnswerSource, InterviewProgress } from "../state.ts";

export function readDecisions(run: Run, path: string): { rounds: Values[]; decisions: Values[] } {
  const text = run.world.files.read(path);
  if (!text?.trim()) return { rounds: [], decisions: [] };
  const stored = tryParseJson(text);
  if (isValues(stored) && Array.isArray(stored.decisions) && Number(stored.schema_version) <= 2) {
    return {
      rounds: [stored.rounds ?? []].flat().filter(isValues),
      decisions: stored.decisions.filter(isValues),
    };
  }
  throw new MaestroError(
    "transition",
    `${path} is not a file of interview decisions`,
    "Repair it, or move it away",
  );
}

/** Merges this round into the artifact, and gives the step's outputs. */
export function writeDecisions(run: Run, place: Interview, progress: InterviewProgress, now: string): Values {
  const [path] = run.entry(place.path)!.artifact!;
  const stored = readDecisions(run, path);
  const decisions = new Map(stored.decisions.map((decision) => [decision.id, decision]));
  for (const question of progress.questions) {
    const { section: _, ...turn } = progress.turns.find(({ section }) => section === question.id)!;
    decisions.set(question.id, { ...question, answer: progress.answers[question.id], ...turn });
  }
  const ids = progress.questions.map(({ id }) => id);
  for (const { text, raised_at } of progress.raised) {
    // A call that died after writing the artifact is repeated, and must not raise its points twice.
    if ([...decisions.values()].some(({ source, answer }) => source === "user-raised" && answer === text)) {
      continue;
    }
    let number = 1;
    while (decisions.has(`raised-${number}`)) number++;
    const id = `raised-${number}`;
    decisions.set(id, {
      id,
      title: "Raised in the interview",
      answer: text,
      source: "user-raised",
      confirmed_at: raised_at,
    });
    ids.push(id);
  }
  const artifact = {
    schema_version: 2,
    slug: run.state.slug,
    step: place.path,
    context: renderValue(place.node.context ?? null, lookupAt(run, place)),
    updated_at: now,
    rounds: [...stored.rounds, { confirmed_at: now, question_ids: ids }],
    decisions: [...decisions.values()],
  };
  const shared = mapStrings(artifact as unknown as Values, (text) => redactText(run, text));
  run.world.files.write(path, `${JSON.stringify(shared, null, 2)}\n`);

  const count = (source: AnswerSource): number =>
    progress.turns.filter((turn) => turn.source === source).length;
  const counts = {
    confirmed_count: progress.turns.length,
    assumption_count: count("assumption"),
    deferred_count: count("deferred"),
    raised_count: progress.raised.length,
  };
  const summary = `${counts.confirmed_count} answered, of which ${counts.assumption_count} assumed and ` +
    `${counts.deferred_count} deferred; ${counts.raised_count} raised`;
  return { context_path: path, ...counts, summary };
}
