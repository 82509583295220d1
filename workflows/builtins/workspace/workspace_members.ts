// Which of the projects below a workspace its test command reaches.
import { dirname } from "pathe";
import picomatch from "picomatch/posix.js";
import { isValues, tryParseJson } from "../../../engine/pack.ts";
import { doesNothing, namesFolder, scriptsIn, withCalledScripts } from "./command_text.ts";
import type { ProjectFolder } from "./toolchains.ts";

/** The strings of the first list with this key, in JSON or TOML. */
function listIn(text: string, key: string): string[] {
  const list = new RegExp(`\\b${key}"?\\s*[:=]\\s*\\[([^\\]]*)`).exec(text)?.[1] ?? "";
  return [...list.matchAll(/["']([^"']+)["']/g)].map(([, item]) => item);
}

function matchesAny(patterns: string[], path: string): boolean {
  return patterns.some((pattern) =>
    pattern !== "" && picomatch(pattern.replace(/(?<=.)\/$/, ""), { dot: true })(path)
  );
}

/** A member of a Cargo or uv workspace. A crate that the top one takes by its path is a member too. */
export function isTomlMember(manifest: string, table: string, path: string): boolean {
  const [, settings] = manifest.split(`[${table}]`);
  if (settings === undefined) return false;
  const own = settings.split(/^\[/m)[0];
  if (matchesAny(listIn(own, "exclude"), path)) return false;
  return matchesAny(listIn(own, "members"), path) || namesFolder(manifest, path);
}

function packagePatterns({ read }: ProjectFolder): string[] {
  const pnpm = /^packages:((?:\n?[ \t#-].*|\n)*)/m.exec(read("pnpm-workspace.yaml"))?.[1] ?? "";
  return [
    ...pnpm.replace(/#.*/g, "").match(/[^\s'"[\],-][^\s'"[\],]*/g) ?? [],
    ...listIn(read("package.json"), "(?:workspaces|packages)"),
    ...listIn(read("deno.json") || read("deno.jsonc"), "(?:workspace|members)"),
    ...read("lerna.json") ? [...listIn(read("lerna.json"), "packages"), "packages/*"] : [],
  ];
}

/** Whether installing at the top installs this package too. */
export function isPackageMember(folder: ProjectFolder, path: string): boolean {
  const patterns = packagePatterns(folder);
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  return matchesAny(patterns.filter((pattern) => !pattern.startsWith("!")), path) &&
    !matchesAny(excluded, path);
}

/** Runners have flags of the same names, as `mocha -r` and `jest -w`. */
const MANAGER = /\b(?:p?npm|yarn|bun|turbo|nx|lerna|wsrun|moon|rush|cd)\s/;
const CHOOSES =
  /(?:\s(?:-w|--workspace|--filter|-F|--scope|--prefix|--cwd|-C)[\s=]+|\b(?:workspace|cd)\s+)(\S+)/g;
const RUNS_EACH =
  /\s(?:-r|--recursive|--workspaces|-ws)\b|\bworkspaces\s|\b(?:turbo|nx|lerna|wsrun|moon|rush)\s/;
const RUNNERS = /\b(?:jest|vitest|mocha|ava|tape?|uvu|karma|jasmine|playwright|node|tsx|deno|bun test)\b/g;

/** Whether a command at the top of a JavaScript workspace tests this package, or one that depends on it. */
export function testsPackage(folder: ProjectFolder, path: string, command: string): boolean {
  if (!isPackageMember(folder, path)) return false;
  // Building or installing every package tests none.
  const steps = withCalledScripts(command, folder.read).split(/\n|;|&&/);
  const perPackage = steps.filter((step) =>
    MANAGER.test(step) && (step.match(CHOOSES) || RUNS_EACH.test(step))
  );
  const testing = perPackage.filter((step) => /test|^\W*cd\s/.test(step));
  const atTop = steps.filter((step) => !perPackage.includes(step)).join("\n");
  const manifestOf = (member: string): string => folder.read(`${member}/package.json`);
  const nameOf = (member: string): string => {
    const manifest = tryParseJson(manifestOf(member));
    return isValues(manifest) && typeof manifest.name === "string" ? manifest.name : member;
  };
  const scriptOf = (member: string): string => scriptsIn(manifestOf(member)).get("test") ?? "";
  const runsScriptOf = (member: string): boolean =>
    !doesNothing(scriptOf(member)) && testing.some((step) => {
      const choices = [...step.matchAll(CHOOSES)].map(([, choice]) => choice.replace(/["'{}]|\.\.\./g, ""));
      const isAmong = (patterns: string[]): boolean =>
        [member, nameOf(member), nameOf(member).replace(/^@.*\//, ""), dirname(member)]
          .some((name) => matchesAny(patterns, name));
      const wanted = choices.filter((choice) => !choice.startsWith("!"));
      const unwanted = choices.filter((choice) => choice.startsWith("!")).map((choice) => choice.slice(1));
      return (!wanted.length || isAmong(wanted)) && !isAmong(unwanted);
    });
  if (runsScriptOf(path)) return true;

  const own = scriptOf(path);
  const ownRunners = withCalledScripts("npm test", (name) => folder.read(`${path}/${name}`)).match(RUNNERS);
  const topRunners: string[] = atTop.match(RUNNERS) ?? [];
  // A runner at the top finds a package's tests, unless they are written for another.
  if (topRunners.length && (!ownRunners || ownRunners.some((runner) => topRunners.includes(runner)))) {
    return true;
  }
  if (!doesNothing(own)) return false;
  const name = JSON.stringify(nameOf(path));
  return folder.find(/\/package\.json$/).map((file) => dirname(file))
    .some((other) => other !== path && manifestOf(other).includes(`${name}:`) && runsScriptOf(other));
}
