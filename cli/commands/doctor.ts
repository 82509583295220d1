import type { Call } from "../../engine/runtime/command.ts";
import { type DoctorFinding, failure } from "../install/doctor/finding.ts";
import { checkInstallation, checkOwnSettings } from "../install/doctor/installation.ts";
import { checkGit, checkPath, checkSandbox } from "../install/doctor/machine.ts";
import {
  checkConfig,
  checkRepository,
  checkRuns,
  checkTracking,
  checkWorkflows,
} from "../install/doctor/project.ts";
import { safeVerbs } from "../serving.ts";

const CHECKS = [
  checkPath,
  checkGit,
  checkSandbox,
  checkInstallation,
  checkOwnSettings,
  checkConfig,
  checkWorkflows,
  checkRuns,
  checkRepository,
  checkTracking,
];

export async function doctor(call: Call): Promise<number> {
  const verbs = await safeVerbs(call);
  const findings = (await Promise.all(CHECKS.map(async (check) => {
    try {
      return await check(call.project, verbs);
    } catch (error) {
      return [failure(error)];
    }
  }))).flat();
  const ok = findings.every(({ level }) => level !== "problem");
  call.print(call.has("json") ? { ok, findings } : findings.map(formatFinding).join("\n"));
  return ok ? 0 : 1;
}

function formatFinding({ level, message, advice }: DoctorFinding): string {
  const text = advice ? `${message}\n${advice}` : message;
  return level.padEnd(9) + text.replaceAll("\n", `\n${" ".repeat(9)}`);
}
