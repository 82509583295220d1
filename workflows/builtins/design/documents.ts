// Whether a document is finished, and recording that it is. Like a build, a design redoes only what is outdated.
import { type Builtin, differingPaths, MaestroError } from "../../../engine/pack.ts";
import { decisionOn } from "../decisions.ts";
import type { Feature } from "../feature.ts";
import {
  awaiting,
  type Correction,
  correctionsBearingOn,
  describeCorrection,
  openCorrections,
} from "./corrections.ts";
import { renderDecisions } from "./decision_log.ts";
import { keepVersion, writeDifference } from "./differences.ts";
import {
  documentAt,
  documentFiles,
  importedDocuments,
  needsApproval,
  PRD,
  repoOfTasks,
  sourceDocuments,
} from "./layout.ts";
import { type Receipt, receiptOf, writeReceipt } from "./receipts.ts";
import { faultsOf } from "./validity.ts";

/** What a document was written from. */
export type Basis = Pick<Receipt, "basis" | "corrections">;

interface Standing {
  basis: Receipt["basis"];
  corrections: Correction[];
  /** The sources that changed after it was finished. */
  moved: string[];
  outdated: boolean;
  current: boolean;
}

function standingOf(feature: Feature, name: string): Standing {
  const receipt = receiptOf(feature, name);
  const repo = repoOfTasks(name);
  const basis = feature.hashes([
    ...sourceDocuments(feature, name),
    ...repo ? correctionsBearingOn(feature, repo) : [],
  ]);
  const corrections = openCorrections(feature).filter((open) => awaiting(feature, open).includes(name));
  const moved = receipt ? differingPaths(receipt.basis, basis) : [];
  const outdated = moved.length > 0 || corrections.some(({ reopened_by }) => reopened_by);
  const intact = receipt && !differingPaths(receipt.files, feature.hashes(documentFiles(name))).length;
  return { basis, corrections, moved, outdated, current: Boolean(intact) && !outdated };
}

export function isCurrent(feature: Feature, name: string): boolean {
  return standingOf(feature, name).current;
}

type DocumentState = {
  state: "missing" | "outdated" | "unreviewed" | "current";
  edited: boolean;
  imported: boolean;
  changes: string;
  from: Basis;
};

export const documentState: Builtin<{ path: string }, DocumentState> = async ({ path }, context) => {
  const { feature, name } = documentAt(context.files, path);
  renderDecisions(context, feature);
  const { basis, corrections, moved, outdated, current } = standingOf(feature, name);
  const receipt = receiptOf(feature, name);
  const exists = context.files.kind(path) === "file";
  const imported = exists && !receipt && importedDocuments(feature).includes(name);
  const faults = exists && !current ? await faultsOf(context, feature, name) : [];
  if (imported) {
    const markers = (await import("../validators/prd.ts")).openMarkers(context.files.read(path) ?? "");
    faults.push(...markers.map(({ line, marker }) => `${path}:${line}: ${marker}`));
  }
  const state = current
    ? "current"
    : !exists
    ? "missing"
    : outdated || faults.length
    ? "outdated"
    : "unreviewed";
  // Only a writer takes a correction in, and an unreviewed document goes straight to its gate.
  const given = state === "missing" || state === "outdated" ? corrections : [];
  const earlier = Object.entries(receipt?.basis ?? {}).filter(([source]) => moved.includes(source))
    .map(([source, hash]) => [feature.path(source), hash]);
  const difference = await writeDifference(feature, `sources-of/${name}`, Object.fromEntries(earlier));
  const changes = [
    ...given.map(describeCorrection),
    ...moved.map((source) =>
      `${feature.path(source)} has changed since this was written: bring this in line.`
    ),
    ...difference ? [difference.quote] : [],
    ...faults,
  ];
  const from: Basis = { basis, corrections: given.map(({ id }) => id) };
  const edited = state === "unreviewed" && receipt !== undefined;
  return { outputs: { state, edited, imported, changes: changes.join("\n"), from } };
};

export const recordDocument: Builtin<
  { path: string; from: Basis; with_design?: boolean },
  { current: boolean }
> = async ({ path, from, with_design }, context) => {
  const { feature, name } = documentAt(context.files, path);
  const complaints = await faultsOf(context, feature, name);
  if (complaints.length) return { outputs: { current: false }, complaints };

  const decision = decisionOn(context, path, "approve");
  if (!decision && needsApproval(name) && !with_design) {
    throw new MaestroError("transition", `Nobody has approved ${path} as it now stands`);
  }
  keepVersion(feature, path);
  if (name === PRD) (await import("./criteria_page.ts")).writeCriteria(feature, PRD);
  writeReceipt(feature, name, {
    files: feature.hashes(documentFiles(name)),
    basis: from.basis,
    corrections: [...receiptOf(feature, name)?.corrections ?? [], ...from.corrections],
    approval: decision && context.run &&
      { run: context.run.state.slug, step: decision.step, via: decision.via, at: decision.at },
  });
  return { outputs: { current: isCurrent(feature, name) } };
};
