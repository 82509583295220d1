/**
 * What stops a run when its frozen plan is lost, or no longer matches the workflow files.
 *
 * @module
 */
import { digest } from "../base/digest.ts";
import { MaestroError } from "../base/errors.ts";
import { isValues, own, tryParseJson, type Values } from "../base/json.ts";
import { INSTALL_RECORD } from "../workflow/sources.ts";
import type { Plan } from "../workflow/plan.ts";
import { readText } from "../store/disk.ts";
import type { Ledger } from "../store/ledger.ts";

/** A file that no longer holds the text that a run took up. */
interface ChangedFile {
  file: string;
  /** Of the old text and the new. */
  hash: string;
  /** Only `install` has changed it, so the run goes on under its plan. */
  isUpgrade: boolean;
}

/** The workflow files and overlays whose edits halt the run. */
export function editedFiles(ledger: Ledger, plan: Plan): string[] {
  return editsOf(ledger, plan).map(({ file }) => file);
}

function editsOf(ledger: Ledger, plan: Plan): ChangedFile[] {
  return changedFiles(ledger, plan).filter(({ isUpgrade }) => !isUpgrade);
}

/** Edits that were found to mean nothing are left out. */
export function changedFiles(
  ledger: Ledger,
  plan: Plan,
  read = (file: string): string | undefined => readText(`${ledger.project.root}/${file}`),
): ChangedFile[] {
  let upgrades: Values | undefined;
  return Object.values(plan.files).flatMap((workflow) => [workflow, ...workflow.overlays ?? []])
    .flatMap((taken) => {
      const { file, source } = taken;
      const text = read(file);
      // A plan from the shared ledger lacks the text of a workflow that differed when it arrived.
      const old = source || ("sha256" in taken ? String(taken.sha256) : "");
      if (text !== undefined && old === (source ? text : digest(text))) return [];
      const hash = digest(`${old}\0${text}`);
      if (ledger.reformatted().includes(hash)) return [];
      const hashes = own(upgrades ??= upgradesIn(read(INSTALL_RECORD)), file);
      const isUpgrade = text !== undefined && Array.isArray(hashes) && hashes.at(-1) === digest(text) &&
        hashes.includes(source ? digest(source) : old);
      return { file, hash, isUpgrade };
    });
}

/** By file, the hashes that `install` has taken it through. */
function upgradesIn(installRecord = ""): Values {
  const record = tryParseJson(installRecord);
  return isValues(record) && isValues(record.upgraded) ? record.upgraded : {};
}

/** @throws {MaestroError} If a workflow file has been removed, or edited other than by a formatter or an upgrade. */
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
