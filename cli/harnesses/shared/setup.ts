// Shapes of settings that several harnesses have in common.
import { parse } from "jsonc-parser";
import { stringify as toYaml } from "yaml";
import type { Values } from "../../../engine/base/json.ts";
import type { Files } from "../../../engine/run/world.ts";
import { type DoctorFinding, problem, warning } from "../../install/doctor/finding.ts";
import type { Role } from "../../install/pack.ts";
import type { SettingsEntry } from "../../install/settings/entry.ts";
import type { Parts } from "../harness.ts";
import type { HarnessName } from "../names.ts";

export const MCP_SERVER = { command: "maestro", args: ["mcp"] };

/** Seconds for a hook that records a result, which may run checks, built-ins and sandboxed scripts. */
export const RECORDING_TIMEOUT = 300;

/**
 * Exit code 2 would block the harness, and another program named `maestro`, or none, may well be on PATH.
 * Teammates share the settings, so both `sh` and PowerShell 5.1, which has no `||`, must read this.
 */
export function hookCommand(harness: HarnessName): string {
  return `maestro hook ${harness}; exit 0`;
}

/**
 * One line with a half for each shell. To PowerShell the string ends at its second quote, and `<# … #>` is a comment;
 * to `sh` the comment starts at `#>`.
 */
export function forEitherShell(sh: string, powerShell: string): string {
  return `echo "\\" <#" >/dev/null; ${sh} #> >$null; ${powerShell}`;
}

/** `event` is the harness's own name for it. */
export interface HookRegistration {
  event: string;
  matcher?: string;
  timeout?: number;
}

/** A hook in the shape `hooks.EVENT[].hooks[]`. */
export function groupedHook(
  file: string,
  { event, matcher, ...options }: HookRegistration,
  handler: Values,
): SettingsEntry {
  return {
    file,
    at: ["hooks", event],
    item: { ...(matcher && { matcher }), hooks: [{ ...handler, ...options }] },
  };
}

export function allowRule(file: string, rule: string): SettingsEntry {
  return { file, at: ["permissions", "allow"], item: rule };
}

export function markdownRole(path: string, { name, description, instructions }: Role, fields: Values): Parts {
  const frontmatter = toYaml({ name, description, ...fields }, { lineWidth: 0 });
  return { files: { [path]: `---\n${frontmatter}---\n\n${instructions}` } };
}

export function isReadOnly({ tools }: Role): boolean {
  return tools !== undefined && !/\b(Write|Edit)\b/.test(tools);
}

export function allowsEverything(path: string): DoctorFinding {
  return warning(
    `${path} allows every maestro command, and so any program that a workflow names`,
    "Remove that rule: the safe verbs have rules of their own.",
  );
}

/** Finds rules in `permissions.allow` and `.deny` that cover every use of `maestro` through the tool `shell`. */
export function checkPermissions(files: Files, path: string, shell: string): DoctorFinding[] {
  const { permissions } = parse(files.read(path) ?? "") ?? {};
  const blanket = new RegExp(`^${shell}\\(maestro(:\\*| ?\\*)?\\)$`);
  const isIn = (list: string): boolean => [permissions?.[list]].flat().some((rule) => blanket.test(rule));
  return [
    ...isIn("allow") ? [allowsEverything(path)] : [],
    ...isIn("deny")
      ? [problem(`${path} denies every maestro command`, "Remove that rule: it beats any that allows.")]
      : [],
  ];
}
