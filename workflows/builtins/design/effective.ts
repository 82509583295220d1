// The design as it stands: its documents, the corrections that override them and the commits that it assumes.
import { blockQuote, type Builtin, type BuiltinContext, digest, own } from "../../../engine/pack.ts";
import { decidedDirectly } from "../decisions.ts";
import { type Feature, featureOf } from "../feature.ts";
import { lockOf } from "../workspace/lock.ts";
import { type Repo, reposOf } from "../workspace/repos.ts";
import { awaiting, correctionsBearingOn, describeCorrection, openCorrections } from "./corrections.ts";
import { renderDecisions } from "./decision_log.ts";
import { isCurrent } from "./documents.ts";
import {
  CONTRACT,
  designDocuments,
  designedRepos,
  designOutlineOf,
  documentFiles,
  EFFECTIVE,
  HLD,
  lldOf,
  PRD,
} from "./layout.ts";

const OVERRIDES = "corrections.md";
/** A contract command is owed a file even by a feature that has no contract. Git ignores this one. */
const EMPTY_CONTRACT = ".maestro/local/empty-openapi.yaml";

/** Writes both files. They hold no time, so an approval of them lasts until the design itself changes. */
export function renderDesign(feature: Feature): void {
  const corrections = openCorrections(feature);
  const sections = corrections.map((correction) => {
    const quoted = blockQuote(describeCorrection(correction));
    return `## ${correction.id}\n\nOverrides ${awaiting(feature, correction).join(", ")}:\n\n${quoted}`;
  });
  const lead = sections.length
    ? "These override the design documents, and a later one overrides an earlier."
    : "None.";
  feature.files.write(feature.path(OVERRIDES), `${["# Corrections", lead, ...sections].join("\n\n")}\n`);
  const { commits } = lockOf(feature);
  feature.write(EFFECTIVE, {
    documents: feature.hashes(designDocuments(feature).flatMap(documentFiles)),
    corrections: corrections.map(({ id }) => id),
    commits: Object.fromEntries(designedRepos(feature).map((repo) => [repo, own(commits, repo)])),
  });
}

function unfinished(feature: Feature): string[] {
  const documents = designDocuments(feature).filter((name) => !isCurrent(feature, name));
  return designedRepos(feature).length ? documents : [...documents, "lld"];
}

/** Whether a person approved, directly, exactly the design that stands now. */
export function isApproved(context: BuiltinContext, feature: Feature): boolean {
  renderDesign(feature);
  return !unfinished(feature).length && decidedDirectly(context, feature.path(EFFECTIVE), "approve");
}

/** Changes whenever the part of the design that one repository is built from does. */
export function designOfRepo(feature: Feature, repo: string): string {
  const sources = [PRD, HLD, lldOf(repo), CONTRACT, ...correctionsBearingOn(feature, repo)];
  return digest(JSON.stringify(feature.hashes(sources)));
}

type EffectiveDesign = {
  complete: boolean;
  approved: boolean;
  repos: string;
  checkouts: Repo[];
  files: string[];
  large: boolean;
  contract: string;
  contract_to_check: string;
};

export const effectiveDesign: Builtin<{ slug?: string }, EffectiveDesign> = (args, context) => {
  const feature = featureOf(args, context);
  const approved = isApproved(context, feature);
  renderDecisions(context, feature);
  const { small, contract } = designOutlineOf(feature);
  if (!contract) {
    context.files.write(
      EMPTY_CONTRACT,
      'openapi: 3.1.0\ninfo: { title: No HTTP interface, version: "1" }\npaths: {}\n',
    );
  }
  const names = [
    ...designDocuments(feature),
    ...openCorrections(feature).length ? [OVERRIDES] : [],
    EFFECTIVE,
  ];
  return {
    outputs: {
      complete: !unfinished(feature).length,
      approved,
      repos: designedRepos(feature).join(", "),
      checkouts: reposOf(context.files).filter(({ name }) => designedRepos(feature).includes(name)),
      files: names.map((name) => feature.path(name)),
      large: !small,
      contract: contract ? feature.path(CONTRACT) : "",
      contract_to_check: contract ? feature.path(CONTRACT) : EMPTY_CONTRACT,
    },
  };
};
