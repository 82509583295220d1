// What a run knows of its pull request in one repository.
import type { BuiltinContext } from "../../../engine/pack.ts";
import type { Work } from "../delivery/work.ts";
import { type Feature, featureOf } from "../feature.ts";

export type PullRecord = {
  /** The local branch. A fork of the run has another, and so another pull request. */
  branch: string;
  /** The remote of the target, and the one that is pushed to. */
  remote: string;
  push_remote: string;
  /** The branch's name there. */
  head: string;
  target: string;
  number?: number;
  url?: string;
  /** The last commit that was pushed. */
  pushed?: string;
  /** The description, less the links to other repositories. Only a pull request that this run opened has one. */
  body?: string;
  /** The pull request was there before the run, which leaves its description alone. */
  adopted?: true;
};

export function recordFile(repo: string): string {
  return `repos/${repo}/pull-request.json`;
}

export function pullRecordOf(context: BuiltinContext, { repo, branch }: Work): PullRecord | undefined {
  const record = featureOf({}, context).read<PullRecord>(recordFile(repo));
  return record?.branch === branch ? record : undefined;
}

export function writeRecord(feature: Feature, repo: string, record: PullRecord): void {
  feature.write(recordFile(repo), record);
}
