// Reading a shell command for what it would run. Nothing is run.
import { escapeRegExp, isValues, tryParseJson } from "../../../engine/pack.ts";

/** The scripts of a `package.json`, by name. */
export function scriptsIn(manifest: string): Map<string, string> {
  const parsed = tryParseJson(manifest);
  const scripts = isValues(parsed) && isValues(parsed.scripts) ? parsed.scripts : {};
  return new Map(Object.entries(scripts).map(([name, text]) => [name, String(text)]));
}

/** Whether a command only prints and exits, as a placeholder for tests does. */
export function doesNothing(command: string): boolean {
  return command.replace(/"[^"]*"|'[^']*'/g, "").split(/[;&|\n]+/)
    .every((part) => /^\s*(?:(?:echo|printf|true|exit|:)(?:\s.*)?)?$/.test(part));
}

/** A command with the text of the scripts and targets that it calls. */
export function withCalledScripts(command: string, read: (name: string) => string): string {
  const called = [...command.matchAll(/(?:\b(?:ba|z)?sh\s+|(?:^|[\s;&|(])\.\/)([\w./-]+)/g)]
    .map(([, path]) => path).filter((path) => !/^(?:gradlew|mvnw|\.+)$/.test(path));
  if (/\bmake\b/.test(command)) called.push("Makefile");
  if (/\bjust\b/.test(command)) called.push("justfile");
  const text = [command, ...called.map(read)].join("\n").replace(/^\s*#.*/gm, "");
  return [text, ...scriptsCalled(text, scriptsIn(read("package.json")))].join("\n");
}

/** What starts a script of the package in the current folder, and its name. */
const SCRIPT_CALL =
  /\b(?:(?:p?npm|yarn|bun)(?:\s+-\S+)*(?:\s+run(?:-script)?)?(?:\s+-\S+)*\s+([\w:.-]+)|(?:run-[sp]|npm-run-all|concurrently)\s([^;&|\n]+))/g;

function scriptsCalled(text: string, scripts: Map<string, string>): string[] {
  const reached = new Set([text]);
  for (const body of reached) {
    for (const [, one, several] of body.matchAll(SCRIPT_CALL)) {
      for (const word of (one ?? several).match(/[\w:.*-]+/g) ?? []) {
        const pattern = new RegExp(`^(?:pre|post)?${word.replace(/^p?npm:/, "").replace(/\*+/g, ".*")}$`);
        for (const [name, script] of scripts) if (pattern.test(name)) reached.add(script);
      }
    }
  }
  return [...reached].slice(1);
}

/** Whether a folder, or a package, stands in a command as a word of its own. */
export function namesFolder(text: string, path: string): boolean {
  return new RegExp(`(?:^|[\\s"'=(]|\\./)${escapeRegExp(path)}(?![\\w.-])`).test(text);
}
