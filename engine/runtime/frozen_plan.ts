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
import type { Project } from "../store/project.ts";

/** The workflow files and overlays that no longer say what the run took up. */
export function editedFiles({ root }: Project, plan: Plan): string[] {
  const edited = Object.values(plan.files).flatMap((workflow) => [workflow, ...workflow.overlays ?? []])
    .filter((taken) => {
      const text = readText(`${root}/${taken.file}`);
      // A plan from the shared ledger lacks the text of a workflow that differed when it arrived.
      return "sha256" in taken && !taken.source ? digest(text ?? "") !== taken.sha256 : text !== taken.source;
    });
  return edited.map(({ file }) => file);
}

/** @throws {MaestroError} If a workflow file has been edited or removed. */
export function refuseEdited({ project, slug }: Ledger, plan: Plan): void {
  const edited = editedFiles(project, plan);
  if (!edited.length) return;
  refuseGone({ project, slug }, plan.main);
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
