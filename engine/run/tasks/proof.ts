/**
 * Artifacts as proof that a step's work was done.
 *
 * @module
 */
import { own } from "../../base/json.ts";
import type { Run } from "../run.ts";
import { SECRET_FAULT } from "../secrets.ts";
import { INCOMING_FOLDER } from "../state.ts";
import type { FileKind } from "../world.ts";

export interface Proof {
  hashes: Record<string, string>;
  /** Artifacts that are as they were when the visit began. */
  unchanged: string[];
  problems: string[];
}

/** Maestro removes a drop of lessons itself, once it has folded it in. */
const CONSUMED = `${INCOMING_FOLDER}/`;

const FAULTS: Record<Exclude<FileKind, "file">, string> = {
  missing: "does not exist",
  blank: "is empty",
  directory: "is a directory, not a file",
  outside: "is outside the project",
  special: "is not a regular file",
  secret: SECRET_FAULT,
};

/** @param vouched Whether an untouched artifact may stand. */
export function inspectProof(run: Run, step: string, vouched: boolean): Proof {
  const { artifact = [], baseline } = run.entry(step)!;
  const { files } = run.world;
  const proof: Proof = { hashes: {}, unchanged: [], problems: [] };
  for (const path of artifact) {
    const kind = files.kind(path);
    if (kind !== "file") {
      proof.problems.push(`artifact ${path} ${FAULTS[kind]}`);
      continue;
    }
    proof.hashes[path] = files.hash(path)!;
    if (own(baseline, path) !== proof.hashes[path]) continue;
    if (vouched) proof.unchanged.push(path);
    else {
      proof.problems.push(
        `artifact ${path} has not changed since the step began (if it needs no change, report "unchanged": true)`,
      );
    }
  }
  return proof;
}

/** The artifacts of finished steps that are gone, by step. */
export function vanishedProof(run: Run): Record<string, string[]> {
  const lost: Record<string, string[]> = {};
  for (const [step, { status, proof }] of Object.entries(run.state.steps)) {
    if (status !== "done" || !proof) continue;
    const gone = Object.keys(proof).filter((path) =>
      !path.startsWith(CONSUMED) && run.world.files.kind(path) !== "file"
    );
    if (gone.length) lost[step] = gone;
  }
  return lost;
}
