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
import { documentAt, filesOf, needsApproval, repoOfTasks, sourcesOf } from "./layout.ts";
import { type Receipt, receiptOf, writeReceipt } from "./receipts.ts";
import { faultsOf } from "./validity.ts";

type Basis = Pick<Receipt, "basis" | "corrections">;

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
    ...sourcesOf(feature, name),
    ...repo ? correctionsBearingOn(feature, repo) : [],
  ]);
  const corrections = openCorrections(feature).filter((open) => awaiting(feature, open).includes(name));
  const moved = receipt ? differingPaths(receipt.basis, basis) : [];
  const outdated = moved.length > 0 || corrections.some(({ reopened_by }) => reopened_by);
  const intact = receipt && !differingPaths(receipt.files, feature.hashes(filesOf(name))).length;
  return { basis, corrections, moved, outdated, current: Boolean(intact) && !outdated };
}

export function isCurrent(feature: Feature, name: string): boolean {
  return standingOf(feature, name).current;
}

export const documentState: Builtin = async ({ path }, context) => {
  const { feature, name } = documentAt(context.files, String(path));
  const { basis, corrections, moved, outdated, current } = standingOf(feature, name);
  const exists = context.files.kind(String(path)) === "file";
  const faults = exists && !current ? await faultsOf(context, feature, name) : [];
  const state = current
    ? "current"
    : !exists
    ? "missing"
    : outdated || faults.length
    ? "outdated"
    : "unreviewed";
  // Only a writer takes a correction in, and an unreviewed document goes straight to its gate.
  const given = state === "missing" || state === "outdated" ? corrections : [];
  const changes = [
    ...given.map(describeCorrection),
    ...moved.map((source) =>
      `${feature.path(source)} has changed since this was written: bring this in line.`
    ),
    ...faults,
  ];
  const from: Basis = { basis, corrections: given.map(({ id }) => id) };
  const edited = state === "unreviewed" && receiptOf(feature, name) !== undefined;
  return { outputs: { state, edited, changes: changes.join("\n"), from: { ...from } } };
};

export const recordDocument: Builtin = async (args, context) => {
  const path = String(args.path);
  const { feature, name } = documentAt(context.files, path);
  const complaints = await faultsOf(context, feature, name);
  if (complaints.length) return { outputs: { current: false }, complaints };

  const decision = decisionOn(context, path, "approve");
  if (!decision && needsApproval(name)) {
    throw new MaestroError("transition", `Nobody has approved ${path} as it now stands`);
  }
  const { basis, corrections } = args.from as unknown as Basis;
  writeReceipt(feature, name, {
    files: feature.hashes(filesOf(name)),
    basis,
    corrections: [...receiptOf(feature, name)?.corrections ?? [], ...corrections],
    approval: decision &&
      { run: context.run!.state.slug, step: decision.step, via: decision.via, at: decision.at },
  });
  return { outputs: { current: isCurrent(feature, name) } };
};
