import type { Feature } from "../feature.ts";

export const LOCK = "pinned-commits.json";

/** The commits that a feature is designed against and built from. */
export interface Lock {
  commits: Record<string, string>;
  /** What a person has already been told about the workspace, and is not asked again. */
  acknowledged: string[];
}

export function lockOf(feature: Feature): Lock {
  return feature.read<Lock>(LOCK) ?? { commits: {}, acknowledged: [] };
}
