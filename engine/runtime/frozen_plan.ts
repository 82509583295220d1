/**
 * What stops a run when its frozen plan is lost, or no longer matches the workflow files.
 *
 * @module
 */
import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import type { Plan } from "../workflow/plan.ts";
import { readText } from "../store/disk.ts";
import type { Ledger } from "../store/ledger.ts";

/** The workflow files and overlays that no longer say what the run took up. */
export function editedFiles(ledger: Ledger, plan: Plan): string[] {
  return editsOf(ledger, plan).map(({ file }) => file);
}

/** Each with a hash of its old text and its new. Edits that were found to mean nothing are left out. */
function editsOf(ledger: Ledger, plan: Plan): { file: string; hash: string }[] {
  return Object.values(plan.files).flatMap((workflow) => [workflow, ...workflow.overlays ?? []])
    .flatMap((taken) => {
      const text = readText(`${ledger.project.root}/${taken.file}`);
      // A plan from the shared ledger lacks the text of a workflow that differed when it arrived.
      const old = taken.source || ("sha256" in taken ? taken.sha256 : "");
      if (text !== undefined && old === (taken.source ? text : digest(text))) return [];
      const hash = digest(`${old}\0${text}`);
      return ledger.reformatted().includes(hash) ? [] : { file: taken.file, hash };
    });
}

/** @throws {MaestroError} If a workflow file has been removed, or edited other than as a formatter does. */
export async function refuseEdited(ledger: Ledger, plan: Plan): Promise<void> {
  const edits = editsOf(ledger, plan);
  if (!edits.length) return;
  const { project, slug } = ledger;
  refuseGone(ledger, plan.main);
  const { compilesTo } = await import("./same_plan.ts");
  if (await compilesTo(project, plan)) return ledger.noteReformatted(edits.map(({ hash }) => hash));
  const edited = edits.map(({ file }) => file);
  throw new MaestroError(
    "setup",
    `${edited.join(", ")} changed since run "${slug}" took it up`,
    `Undo the edit; or take it up with "maestro rebase --slug ${slug}"; ` +
      `or start over with "maestro reset --slug ${slug} --all"`,
  );
}

export function lostPlanError({ folder, slug }: Ledger): MaestroError {
  return new MaestroError(
    "setup",
    `The plan in ${folder} is missing, or is not the plan that the journal names`,
    `Restore it (git checkout -- ${folder}), or compile it again with "maestro rebase --slug ${slug}"`,
  );
}

/** @throws {MaestroError} If the file that a run was started from has been moved or removed. */
export function refuseGone({ project, slug }: Pick<Ledger, "project" | "slug">, file: string): void {
  if (project.files.kind(file) !== "missing") return;
  const advice = `Restore it, or say where it is now: maestro rebase --slug ${slug} --workflow FILE`;
  throw new MaestroError("setup", `${file}, the workflow of run "${slug}", is gone`, advice);
}
