// Reconciles a project only after a rehearsal shows that its workflows still hold.
import { MaestroError } from "../../engine/base/errors.ts";
import type { Project } from "../../engine/store/project.ts";
import { overlayFiles } from "../../engine/workflow/overlays/overlay.ts";
import { printable } from "../../engine/base/printable.ts";
import type { InstallChoices, Manifest } from "./manifest.ts";
import { WORKFLOW_FILE } from "./pack.ts";
import { type InstallOutcome, reconcile, type ReconcileOptions } from "./reconcile.ts";
import { formatChanges } from "./report.ts";

const MAX_FAULTS_SHOWN = 10;

/**
 * @param options With `check`, a project that has overlays or team packs is validated, proved and tested first.
 * @throws {MaestroError} If the change would break something. Nothing has been changed then.
 */
export async function upgrade(
  project: Project,
  installed: Manifest | undefined,
  choices: InstallChoices,
  { check, ...options }: ReconcileOptions & { check: boolean },
): Promise<InstallOutcome> {
  const hasPacks = Object.keys({ ...installed?.packs, ...options.teamPacks }).length > 0;
  const isCustomised = check && (hasPacks || overlayFiles(project.files).length > 0);
  if (!installed && !isCustomised) return await reconcile(project, installed, choices, options);

  const rehearse = (unmergeable: string[]): Promise<InstallOutcome> =>
    reconcile(project, installed, choices, { ...options, unmergeable, dryRun: true });
  let planned = await rehearse([]);
  if (!planned.written.size) {
    return options.dryRun ? planned : await reconcile(project, installed, choices, options);
  }

  const { faultsAfter, spoiledByMerge } = await import("./rehearsal.ts");
  const unmergeable = spoiledByMerge(
    project,
    planned.written,
    planned.merged.filter((path) => WORKFLOW_FILE.test(path)),
  );
  if (unmergeable.length) planned = await rehearse(unmergeable);
  const faults = isCustomised ? await faultsAfter(project, planned.written) : [];
  if (faults.length) {
    const more = faults.length - MAX_FAULTS_SHOWN;
    const lines = [
      "Nothing was changed, since these changes would break the project's workflows:",
      ...formatChanges(planned.changes, false),
      ...faults.slice(0, MAX_FAULTS_SHOWN).flatMap((fault) => fault.split("\n")),
      ...more > 0 ? [`And ${more} more.`] : [],
    ];
    throw new MaestroError(
      "lint",
      lines.map(printable).join("\n"),
      "Mend the overlay, or add --pack with a version of the pack that fits. --no-check goes ahead regardless",
    );
  }
  return options.dryRun ? planned : await reconcile(project, installed, choices, { ...options, unmergeable });
}
