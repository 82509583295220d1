// The project's scripts that an overlay runs, which must travel with it into a pack.
import { isValues, type Json } from "../../../engine/base/json.ts";
import { projectPath } from "../../../engine/base/paths.ts";
import { escapeRegExp } from "../../../engine/base/text.ts";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { TEAM_PACKS } from "../../../engine/workflow/sources.ts";

const INTERPRETER = /^(?:(?:ba|z|da|k)?sh|python3?|node|deno|bun|tsx|ruby|perl|php|pwsh)$/;
/** What may stand between a command's start and its script. */
const PREAMBLE = /^(?:-.*|\w+=.*|env|exec|run|npx|uv|source|\.|if|then|else|do|!)$/;
/** Build wrappers and installed tools belong to each repository, and a skill's scripts travel with the skill. */
const STAYS = /^(?:gradlew|mvnw)|^\.\w+\/skills\/|(?:^|\/)(?:node_modules|vendor|\.?venv)\//;

/** The paths that a workflow or an overlay runs as a program, or hands to an interpreter. They may not exist. */
export function scriptsRunBy(file: string, text: string): string[] {
  const words = commandsIn(readDocument(file, text).value).flatMap(programsOf);
  return [...new Set(words.flatMap((word) => projectPath(word) ?? []))].filter((path) => !STAYS.test(path));
}

/** A pack holds no name that starts with a dot. */
export function pathInPack(script: string): string {
  return `scripts/${script.replace(/^(?:\.maestro\/)?scripts\//, "").replace(/(^|\/)\.+/g, "$1")}`;
}

/** An overlay's text with each of the scripts named where the installed pack has it. */
export function withPackScripts(text: string, pack: string, scripts: string[]): string {
  if (!scripts.length) return text;
  const names = scripts.map(escapeRegExp).join("|");
  const mention = new RegExp(`(?<![\\w./-])(?:\\./)?(${names})(?![\\w/-]|\\.\\w)`, "g");
  return text.replace(mention, (_, script) => `${TEAM_PACKS}/${pack}/${pathInPack(script)}`);
}

/** Each `run`, but for those whose paths start from a `cwd`. */
function commandsIn(value: Json | undefined): string[][] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  if (!isValues(value)) return [];
  const { run, cwd } = value;
  return [
    ...Array.isArray(run) && !cwd ? [run.map(String)] : [],
    ...Object.values(value).flatMap(commandsIn),
  ];
}

function programsOf(argv: string[]): string[] {
  if (INTERPRETER.test(argv[0]) && argv[1] === "-c") {
    return (argv[2] ?? "").split(/[\n;|&()]/).flatMap((command) =>
      programsOf(command.match(/(?<=")[^"]+(?="(?:\s|$))|(?<=')[^']+(?='(?:\s|$))|[^\s"']+/g) ?? [])
    );
  }
  const index = argv.findIndex((word) => !INTERPRETER.test(word) && !PREAMBLE.test(word));
  // A bare name with no interpreter before it is sought on PATH.
  const isFile = index >= 0 &&
    (argv[index].includes("/") || argv.slice(0, index).some((word) => INTERPRETER.test(word)));
  return isFile ? [argv[index]] : [];
}
