import { VERSION } from "../../version.ts";
import { findProgram, maestroVersion, outputOf } from "../programs.ts";
import { type DoctorFinding, fine, problem, warning } from "./finding.ts";

/** Skills, hooks and allow rules all call `maestro` by name. */
export async function checkPath(): Promise<DoctorFinding[]> {
  const path = await findProgram("maestro");
  if (!path) {
    return [problem("No `maestro` is on PATH, where the harness looks for it", "Add its folder to PATH.")];
  }
  const version = await maestroVersion(path);
  if (version === VERSION) return [fine(`maestro ${version} is on PATH at ${path}`)];
  if (version) {
    return [
      warning(`The harness will run maestro ${version} at ${path}; this is ${VERSION}`, "Keep one of them."),
    ];
  }
  return [problem(
    `Another program named maestro comes first on PATH: ${path}`,
    "The harness would run that one. Put this Maestro's folder before it in the PATH that the harness starts with.",
  )];
}

export async function checkGit(): Promise<DoctorFinding[]> {
  const version = await outputOf("git", ["--version"]);
  return [
    version ? fine(version) : warning("git is not on PATH", "Install it: worktrees and the pack need it."),
  ];
}

/** Ubuntu has restricted user namespaces since 24.04. */
const APPARMOR_ADVICE = "AppArmor restricts user namespaces here. Install apparmor-profiles, copy " +
  "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/, and load it with `apparmor_parser -r`.";

export async function checkSandbox(): Promise<DoctorFinding[]> {
  const unusable = "so sandboxed steps are refused";
  if (Deno.build.os === "darwin") return [];
  if (Deno.build.os !== "linux") {
    return [warning(`This system has no sandbox, ${unusable}`, "Use WSL for them.")];
  }
  if (!await findProgram("bwrap")) return [warning(`bwrap is missing, ${unusable}`, "Install bubblewrap.")];
  const works = await outputOf("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]) !== undefined;
  if (works) return [fine("The sandbox works")];
  const byAppArmor =
    await outputOf("cat", ["/proc/sys/kernel/apparmor_restrict_unprivileged_userns"]) === "1";
  return [
    warning(`bwrap cannot start, ${unusable}`, byAppArmor ? APPARMOR_ADVICE : "Allow user namespaces."),
  ];
}
