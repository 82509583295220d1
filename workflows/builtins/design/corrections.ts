// Corrections to a design: receipts that are named by their content and never edited.
import {
  didYouMean,
  digest,
  isValues,
  type Json,
  MaestroError,
  normalizeText,
  quoteAll,
  timestamp,
} from "../../../engine/pack.ts";
import type { Feature } from "../feature.ts";
import { pickNames } from "../workspace/repos.ts";
import { CASES, CONTRACT, designDocuments, designedRepos, HLD, lldOf, PRD, repoOfLld } from "./layout.ts";
import { receiptOf } from "./receipts.ts";
import { CORRECTION_SCOPES } from "./scopes.ts";

export const CORRECTIONS = "corrections";

export interface CorrectionRequest {
  scope: typeof CORRECTION_SCOPES[number];
  repos: string[];
  text: string;
}

export interface Correction extends CorrectionRequest {
  id: string;
  /** The words of the person who asked for it, where an agent wrote `text`. */
  guidance?: string;
  /** The attempt that reopened its documents. Without one, it overrides them until it is folded in. */
  reopened_by?: string;
  recorded_at: string;
  /** The design's hashes when it was recorded. */
  design: Record<string, string>;
}

/** @throws {MaestroError} If the value is not a correction that this feature can take. */
export function readRequest(feature: Feature, value: Json): CorrectionRequest {
  const { scope, repos, text } = isValues(value) ? value : { scope: null, repos: null, text: null };
  const known = CORRECTION_SCOPES.find((name) => name === String(scope).toLowerCase());
  if (!known) {
    const hint = didYouMean(String(scope), CORRECTION_SCOPES);
    throw new MaestroError(
      "usage",
      `A correction's "scope" must be one of ${quoteAll(CORRECTION_SCOPES)}${hint}`,
    );
  }
  if (typeof text !== "string" || !text.trim()) {
    throw new MaestroError("usage", `A correction needs "text" that says what must change`);
  }
  const named = known === "repository"
    ? pickNames([repos ?? []].flat().join(","), designedRepos(feature))
    : [];
  return { scope: known, repos: named, text: normalizeText(text).trim() };
}

/** Recording the same thing twice gives the first receipt. */
export function recordCorrection(
  feature: Feature,
  content: CorrectionRequest & Pick<Correction, "guidance" | "reopened_by">,
  now: number,
): Correction {
  const id = idOf(content);
  const earlier = feature.read<Correction>(receiptName(id));
  if (earlier) return earlier;
  const correction = {
    id,
    ...content,
    recorded_at: timestamp(now),
    design: feature.hashes(designDocuments(feature)),
  };
  feature.write(receiptName(id), correction);
  return correction;
}

export function receiptName(id: string): string {
  return `${CORRECTIONS}/${id}.json`;
}

/** The documents that a correction names and that have yet to take it in. */
export function awaiting(feature: Feature, { id, scope, repos }: Correction): string[] {
  const all = designDocuments(feature);
  const named = {
    product: [PRD],
    architecture: [HLD],
    repository: repos.map(lldOf),
    contract: [CONTRACT],
    verification: [CASES],
    "cross-cutting": all,
  }[scope];
  // What a missing HLD or contract would have said is said by the LLDs.
  const applies = named.filter((name) => all.includes(name));
  const documents = applies.length || scope === "repository" ? applies : all.filter(repoOfLld);
  return documents.filter((name) => !receiptOf(feature, name)?.corrections.includes(id));
}

/** Those that some document has yet to take in, oldest first. @throws {MaestroError} If one was edited. */
export function openCorrections(feature: Feature): Correction[] {
  const names = feature.files.list(feature.path(CORRECTIONS)).filter((name) => /^CORR-.*\.json$/.test(name));
  return names.map((name) => {
    const correction = feature.read<Correction>(`${CORRECTIONS}/${name}`)!;
    if (name === `${idOf(correction)}.json`) return correction;
    throw new MaestroError(
      "setup",
      `${feature.path(`${CORRECTIONS}/${name}`)} was edited after it was recorded`,
      'Restore it, and record the change with "maestro correction-record"',
    );
  }).filter((correction) => awaiting(feature, correction).length)
    .sort((one, other) => one.recorded_at.localeCompare(other.recorded_at));
}

/** The receipts of the open corrections that a repository's code must follow. */
export function correctionsBearingOn(feature: Feature, repo: string): string[] {
  return openCorrections(feature)
    .filter(({ scope, repos }) => scope === "repository" ? repos.includes(repo) : scope !== "verification")
    .map(({ id }) => receiptName(id));
}

export function describeCorrection({ text, guidance }: Correction): string {
  return guidance ? `${text}\nThe person's own words, which take precedence: ${guidance}` : text;
}

function idOf(
  { scope, repos, text, guidance, reopened_by }: CorrectionRequest & Partial<Correction>,
): string {
  return `CORR-${digest(JSON.stringify([scope, repos, text, guidance, reopened_by])).slice(0, 12)}`;
}
