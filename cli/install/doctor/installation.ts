import { parse } from "jsonc-parser";
import type { Project } from "../../../engine/store/project.ts";
import { HARNESSES } from "../harnesses.ts";
import { readManifest } from "../manifest.ts";
import { type FileChange, reconcile, UPSTREAM } from "../reconcile.ts";
import { type DoctorFinding, fine, problem, some, warning } from "./finding.ts";

const REINSTALL = "Run `maestro install`.";

/** Whatever a dry run of `install` would change is what is wrong. */
export async function checkInstallation(project: Project): Promise<DoctorFinding[]> {
  const installed = readManifest(project.files);
  if (!installed) return [problem(`Maestro is not installed in ${project.root}`, REINSTALL)];
  const { choices, version, offered } = installed;
  const { changes, ignored } = await reconcile(project, installed, choices, { dryRun: true });
  const paths = (...statuses: FileChange["status"][]): string[] =>
    changes.filter(({ status }) => statuses.includes(status)).map(({ path }) => path);

  const titles = choices.harnesses.map((name) => HARNESSES[name].title).join(", ");
  const features = `hooks ${choices.hooks ? "on" : "off"}, MCP ${choices.mcp ? "on" : "off"}`;
  const findings = [fine(`Installed by maestro ${version} for ${titles}; ${features}`)];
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

const BLANKET_RULE = /^(Bash|Shell)\(maestro(:\*| ?\*)?\)$/;
const CODEX_BLANKET_RULE =
  /^\s*prefix_rule\(\s*pattern\s*=\s*\[\s*"maestro"\s*\](?![^)]*"(prompt|forbidden)")/m;

/** Settings of the user's own that undo Maestro's. */
export function checkOwnSettings({ files }: Project): DoctorFinding[] {
  const findings: DoctorFinding[] = [];
  const blanket = (path: string): DoctorFinding =>
    warning(
      `${path} allows every maestro command, and so any program that a workflow names`,
      "Remove that rule: the safe verbs have rules of their own.",
    );
  for (const path of [".claude/settings.json", ".claude/settings.local.json", ".cursor/cli.json"]) {
    const settings = parse(files.read(path) ?? "");
    const hasBlanket = (list: string): boolean =>
      [settings?.permissions?.[list]].flat().some((rule) => BLANKET_RULE.test(rule));
    if (hasBlanket("allow")) findings.push(blanket(path));
    if (hasBlanket("deny")) {
      findings.push(
        problem(`${path} denies every maestro command`, "Remove that rule: it beats any that allows."),
      );
    }
    if (settings?.disableAllHooks === true) {
      findings.push(warning(`${path} turns hooks off`, "Runs still work, with one more call for each wave."));
    }
  }
  for (const path of files.list(".codex/rules").map((name) => `.codex/rules/${name}`)) {
    if (CODEX_BLANKET_RULE.test(files.read(path) ?? "")) findings.push(blanket(path));
  }
  return findings;
}
