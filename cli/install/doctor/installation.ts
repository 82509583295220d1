import type { Project } from "../../../engine/store/project.ts";
import { HARNESSES } from "../../harnesses/all.ts";
import { readManifest, refuseDowngrade } from "../manifest.ts";
import { type FileChange, reconcile, UPSTREAM } from "../reconcile.ts";
import { type DoctorFinding, fine, problem, some, warning } from "./finding.ts";

const REINSTALL = "Run `maestro install`.";

/** Whatever a dry run of `install` would change is what is wrong. */
export async function checkInstallation(project: Project, safeVerbs: string[]): Promise<DoctorFinding[]> {
  const installed = readManifest(project.files);
  if (!installed) return [problem(`Maestro is not installed in ${project.root}`, REINSTALL)];
  refuseDowngrade(installed);
  const { choices, version, offered, packs } = installed;
  const { changes, ignored } = await reconcile(project, installed, choices, { safeVerbs, dryRun: true });
  const paths = (...statuses: FileChange["status"][]): string[] =>
    changes.filter(({ status }) => statuses.includes(status)).map(({ path }) => path);

  const titles = choices.harnesses.map((name) => HARNESSES[name].title).join(", ");
  const features = `hooks ${choices.hooks ? "on" : "off"}, MCP ${choices.mcp ? "on" : "off"}`;
  const findings = [fine(`Installed by maestro ${version} for ${titles}; ${features}`)];
  for (const [name, pack] of Object.entries(packs)) {
    findings.push(fine(`Pack ${name} ${pack.version} from ${pack.source}`));
  }
  for (const { status, note } of changes) if (status === "failed") findings.push(problem(note!));
  for (const reason of ignored) findings.push(problem(reason, "Save it as plain JSON."));

  const [missing, stale] = [paths("added"), paths("updated", "removed")];
  const unmerged = Object.keys(offered).filter((path) => project.files.kind(path + UPSTREAM) !== "missing");
  if (missing.length > 0) findings.push(problem(`Missing: ${some(missing)}`, REINSTALL));
  if (stale.length > 0) findings.push(problem(`Not what this version installs: ${some(stale)}`, REINSTALL));
  if (unmerged.length > 0) {
    const advice = `Merge what you want from each ${UPSTREAM} file, then delete it.`;
    findings.push(warning(`Stock versions wait beside ${some(unmerged)}`, advice));
  }
  return findings;
}

/** Settings of the user's own that undo Maestro's. */
export async function checkOwnSettings({ files }: Project): Promise<DoctorFinding[]> {
  const setups = await Promise.all(Object.values(HARNESSES).map((harness) => harness.setup()));
  return setups.flatMap((setup) => setup.check(files));
}
