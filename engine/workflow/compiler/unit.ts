/** One file on its way to a plan, as the lint rules see it. @module */
import type { Graph, Node, Workflow } from "../plan.ts";
import type { DocumentPath, Finding } from "../problem.ts";
import type { Sources } from "../sources.ts";
import { nearest } from "../../base/suggest.ts";

/** Each suggestion searches every candidate, so a file with very many slips gets them only for the first. */
const MAX_SUGGESTIONS = 50;

/** Steps that share a namespace. */
export interface LintScope {
  kind: "file" | "branch" | "map" | "dag";
  graph: Graph;
  /** Of the map that holds its `start` and its list of steps. */
  path: DocumentPath;
  sites: NodeSite[];
  /** The first step of each id. */
  ids: Map<string, NodeSite>;
  /** The container that it belongs to. */
  owner?: NodeSite;
}

/** A node, and where it was written. */
export interface NodeSite<N extends Node = Node> {
  node: N;
  path: DocumentPath;
  scope: LintScope;
  /** The scopes directly inside it. */
  inner: LintScope[];
  /** Its one route was written as `next`, or not at all. */
  plainRoute: boolean;
}

type Detail = Pick<Finding, "atKey" | "needle" | "suggestion">;

export class Unit {
  workflow!: Workflow;
  /** The file's own scope comes first. */
  readonly scopes: LintScope[] = [];
  readonly sites: NodeSite[] = [];
  /** The included workflows that could be read. */
  readonly children = new Map<NodeSite, Unit>();
  readonly #refused = new Set<string>();
  #suggestions = 0;

  /** `findings` are those of the schema; the rules add theirs. */
  constructor(readonly sources: Sources, readonly findings: Finding[]) {
    for (const { level, path, atKey, suggestion } of findings) {
      if (level !== "error") continue;
      const meant = atKey && suggestion ? [...path.slice(0, -1), suggestion] : path;
      meant.forEach((_, index) => this.#refused.add(meant.slice(0, index + 1).join("\n")));
    }
  }

  /** Whether one of these keys is absent or partial only through a slip that the schema has reported. */
  refused(path: DocumentPath, ...keys: DocumentPath): boolean {
    return this.#refused.size > 0 && keys.some((key) => this.#refused.has([...path, key].join("\n")));
  }

  error(code: string, message: string, path: DocumentPath, detail?: Detail): void {
    this.findings.push({ level: "error", code, message, path, ...detail });
  }

  warn(code: string, message: string, path: DocumentPath, detail?: Detail): void {
    this.findings.push({ level: "warning", code, message, path, ...detail });
  }

  /** What `word` was probably meant to be, as a finding's detail. */
  meant(word: string, ...candidates: Iterable<string>[]): Detail {
    if (this.#suggestions++ >= MAX_SUGGESTIONS) return {};
    return { suggestion: nearest(word, candidates.flatMap((some) => [...some])) };
  }
}
