// One page of all that people have decided about a feature, in interviews and at gates, less what they reversed.
import {
  blockQuote,
  type Builtin,
  type BuiltinContext,
  isValues,
  type Json,
  toText,
  tryParseJson,
  type Values,
} from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { type CorrectionRequest, recordCorrection } from "./corrections.ts";
import { designedRepos, documentAt, HLD, lldOf, PRD, repoOfLld } from "./layout.ts";

const PAGE = "decisions.md";
/** A file for each run, since child runs have ledgers of their own and work at once. */
const RECORDS = "decisions";
/** The gates at which typed words are about the feature, rather than about the run. */
const GATES = /(?:^|\/)(?:approve\w*|findings|clarify)$/;

const LEAD =
  "Newest first. Each outranks those below it, and any document, correction or review that disagrees.";

interface Request {
  at: string;
  step: string;
  text: string;
}

interface RunRecord {
  requests: Request[];
  /** The ids of the answers that no longer hold. */
  superseded: string[];
}

interface Answer {
  /** The document and the question, as `prd/limit`. */
  id: string;
  document: string;
  at: string;
  text: string;
}

/** Takes in what was typed at this run's gates, and writes the page. */
export function renderDecisions(context: BuiltinContext, feature: Feature, superseded: string[] = []): void {
  const { run } = context;
  if (run) {
    const name = `${RECORDS}/${run.state.slug}.json`;
    const stored = feature.read<RunRecord>(name) ?? { requests: [], superseded: [] };
    const fresh = run.state.gates
      .flatMap(({ at, step, input }) => input && GATES.test(step) ? [{ at, step, text: input }] : [])
      .filter(({ at, step }) => !stored.requests.some((known) => known.at === at && known.step === step));
    if (fresh.length || superseded.length) {
      feature.write(name, {
        requests: [...stored.requests, ...fresh],
        superseded: [...stored.superseded, ...superseded],
      });
    }
  }
  const { answers, requests } = standing(feature);
  const entries = [
    ...answers.map(({ id, at, text }) => ({ at, heading: id, text })),
    ...requests.map(({ step, at, text }) => ({ at, heading: `Asked for at the gate ${step}`, text })),
  ].sort((one, other) => one.at.localeCompare(other.at)).reverse();
  const sections = entries.map(({ heading, text }) => `## ${heading}\n\n${blockQuote(text)}`);
  const page = ["# Decisions", sections.length ? LEAD : "None yet.", ...sections].join("\n\n");
  feature.files.write(feature.path(PAGE), `${page}\n`);
}

export const recordDecisions: Builtin<
  { slug?: string; superseded?: Json[]; document?: string },
  { superseded: string[] }
> = (args, context) => {
  const feature = featureOf(args, context);
  renderDecisions(context, feature);
  const { answers, requests } = standing(feature);
  const written = args.document && documentAt(context.files, args.document).name;
  const named = (args.superseded ?? []).map(toText);
  const superseded: string[] = [];
  for (const answer of answers.filter(({ id }) => named.includes(id))) {
    // Only a person's later word reverses an answer. A writer merely says which answer that was.
    const later = [
      ...answers.filter(({ at }) => at > answer.at),
      ...requests.filter(({ at }) => at >= answer.at),
    ];
    if (!later.length) continue;
    superseded.push(answer.id);
    if (answer.document === written || !context.run) continue;
    const text = `A person has reversed this decision, so follow ${
      feature.path(PAGE)
    } instead:\n${answer.text}`;
    const reopened_by = context.run.state.steps[context.run.step].token;
    recordCorrection(feature, { ...scopeOf(answer.document), text, reopened_by }, context.now);
  }
  if (superseded.length) renderDecisions(context, feature, superseded);
  return { outputs: { superseded } };
};

function scopeOf(document: string): Omit<CorrectionRequest, "text"> {
  const repo = repoOfLld(document);
  if (repo) return { scope: "repository", repos: [repo] };
  return { scope: document === PRD ? "product" : "architecture", repos: [] };
}

function standing(feature: Feature): { answers: Answer[]; requests: Request[] } {
  const records = feature.files.list(feature.path(RECORDS)).filter((name) => name.endsWith(".json"))
    .flatMap((name) => feature.read<RunRecord>(`${RECORDS}/${name}`) ?? []);
  const superseded = records.flatMap((record) => record.superseded);
  const answers = [PRD, HLD, ...designedRepos(feature).map(lldOf)].flatMap((document) => {
    const stem = document.replace(/\.md$/, "");
    return readInterview(feature.files.read(feature.path(`${stem}-context.json`))).decisions.map(
      ({ id, title, question, answer, source, confirmed_at }): Answer => ({
        id: `${stem}/${toText(id)}`,
        document,
        at: toText(confirmed_at),
        text: `${toText(question ?? title)}\n${toText(source)}: ${toText(answer)}`,
      }),
    );
  });
  return {
    answers: answers.filter(({ id }) => !superseded.includes(id)),
    requests: records.flatMap((record) => record.requests),
  };
}

/** The file that an interview step writes. */
export function readInterview(text = ""): { rounds: Values[]; decisions: Values[] } {
  const stored = tryParseJson(text);
  const listed = (key: string): Values[] => isValues(stored) ? [stored[key]].flat().filter(isValues) : [];
  return { rounds: listed("rounds"), decisions: listed("decisions") };
}
