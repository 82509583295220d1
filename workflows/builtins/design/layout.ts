// The documents of a feature, by their names in its folder, and what each is written from.
import { type Files, MaestroError, RUNS_FOLDER } from "../../../engine/pack.ts";
import { Feature } from "../feature.ts";

export const PRD = "prd.md";
export const HLD = "hld.md";
export const OPEN_QUESTIONS = "open-questions.json";
export const CONTRACT = "openapi.yaml";
export const CASES = "test-cases.md";
export const SCOPE = "design-scope.json";
export const OUTLINE = "design-outline.json";
export const EFFECTIVE = "effective-design.json";
export const IMPORTED = "imported.json";

/** The repositories that the feature changes, as chosen for the HLD with this hash. */
export interface DesignScope {
  repos: string[];
  hld?: string;
}

/** Which parts of the design apply. */
export interface DesignOutline {
  /** One repository, one round of questions and one approval of the design. */
  small: boolean;
  hld: boolean;
  contract: boolean;
}

/** A feature that was never sized has every document. */
export function designOutlineOf(feature: Feature): DesignOutline {
  return feature.read<DesignOutline>(OUTLINE) ?? { small: false, hld: true, contract: true };
}

/** The documents that were written elsewhere, and keep their own layout. */
export function importedDocuments(feature: Feature): string[] {
  return feature.read<{ documents: string[] }>(IMPORTED)?.documents ?? [];
}

export function lldOf(repo: string): string {
  return `lld/${repo}.md`;
}

export function repoOfLld(name: string): string | undefined {
  return /^lld\/([^/]+)\.md$/.exec(name)?.[1];
}

export function repoOfTasks(name: string): string | undefined {
  return /^repos\/([^/]+)\/tasks\.json$/.exec(name)?.[1];
}

export function designedRepos(feature: Feature): string[] {
  return feature.read<DesignScope>(SCOPE)?.repos ?? [];
}

export function designDocuments(feature: Feature): string[] {
  const { hld, contract } = designOutlineOf(feature);
  return [
    PRD,
    ...hld ? [HLD] : [],
    ...designedRepos(feature).map(lldOf),
    ...contract ? [CONTRACT] : [],
    CASES,
  ];
}

/** A document with the files that belong to it. */
export function documentFiles(name: string): string[] {
  return name === HLD ? [HLD, OPEN_QUESTIONS] : [name];
}

export function needsApproval(name: string): boolean {
  return name === PRD || name === HLD || repoOfLld(name) !== undefined;
}

/** The documents whose change makes this one outdated. */
export function sourceDocuments(feature: Feature, name: string): string[] {
  const repo = repoOfTasks(name);
  if (repo) return [lldOf(repo), CONTRACT];
  if (name === HLD) return [PRD];
  const llds = designedRepos(feature).map(lldOf);
  if (name === CONTRACT) return [HLD, ...llds];
  // A run of format 1 with no outline writes its cases after the contract, and from it.
  if (name === CASES) return feature.hash(OUTLINE) ? [PRD, ...llds] : [PRD, CONTRACT];
  if (!repoOfLld(name)) return [];
  return designOutlineOf(feature).hld ? [HLD] : [PRD];
}

/** @throws {MaestroError} If the path is not that of a feature's document. */
export function documentAt(files: Files, path: string): { feature: Feature; name: string } {
  const [slug, ...rest] = path.slice(RUNS_FOLDER.length + 1).split("/");
  const name = rest.join("/");
  const known = needsApproval(name) || name === CONTRACT || name === CASES || repoOfTasks(name);
  if (path.startsWith(`${RUNS_FOLDER}/`) && known) return { feature: new Feature(files, slug), name };
  throw new MaestroError(
    "usage",
    `"${path}" is not a document of a feature`,
    `Give ${RUNS_FOLDER}/SLUG/ and one of ${PRD}, ${HLD}, ${lldOf("REPO")}, ` +
      `${CONTRACT}, ${CASES}, repos/REPO/tasks.json`,
  );
}
