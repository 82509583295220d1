// Acceptance tests live in the run's folder, which is inside the project and is committed with it.
// An agent writes them, so they run only if a person confirmed those very files, or a command for all such tests.
import {
  type Builtin,
  type BuiltinContext,
  type Files,
  type Json,
  MaestroError,
  shellQuote,
  type Values,
} from "../../../engine/pack.ts";
import { decidedDirectly } from "../decisions.ts";
import { describeChanges } from "../design/differences.ts";
import { type Feature, featureOf } from "../feature.ts";
import { saveCommands } from "../workspace/commands.ts";
import { type Repo, reposOf, ROOT } from "../workspace/repos.ts";
import { commandsIn } from "../workspace/trusted_commands.ts";

const ACCEPTANCE = "qa/acceptance.json";
export const INTEGRATION = "qa/integration.json";
export const QA_REPORT = "qa/report.md";
export const QA_RESULT = "qa/result.json";
/** What lies beside the tests and is no part of them. */
const RECORDS = [ACCEPTANCE, INTEGRATION, QA_REPORT, QA_RESULT];

const DEFAULT_COMMAND = 'sh "$MAESTRO_QA/run.sh"';

/** Names that common runners collect wherever they find them. */
const COLLECTED = /^(tests?|__tests__|conftest\.py)$|^test[-_.]|[-_.](test|spec)\.\w+$/i;
const INSTALLED_OR_CACHED = /^(\.|node_modules$|__pycache__$)/;

/** The files and folders within, as paths from `folder`. */
function contentsOf(files: Files, folder: string): string[] {
  return files.list(folder).filter((name) => !INSTALLED_OR_CACHED.test(name))
    .flatMap((name) => [name, ...contentsOf(files, `${folder}/${name}`).map((inner) => `${name}/${inner}`)]);
}

/** A project at `/app` is not cited by `src/app/` or by a URL. */
function citesFolder(text: string, folder: string): boolean {
  return text.split(`${folder}/`).slice(0, -1).some((before) => /(^|[\s"'`=(])$/.test(before.slice(-1)));
}

function variableNames(repos: string[]): string[] {
  return repos.map((name) => `MAESTRO_CODE_${name.toUpperCase().replace(/\W/g, "_")}`)
    .map((name, index, all) => all.indexOf(name) === index ? name : `${name}_${index}`);
}

/**
 * How a script finds each repository: by a variable that QA points at the merge, and that otherwise means the
 * repository itself. So the tests still run once the merge is gone.
 */
export function codeVariables(repos: (Repo & { folder: string })[]): { variables: Values; exports: string } {
  const names = variableNames(repos.map(({ name }) => name));
  return {
    variables: Object.fromEntries(
      repos.map(({ name, path }, index) => [name, `\${${names[index]}:-${shellQuote(path)}}`]),
    ),
    exports: repos.map(({ folder }, index) => `export ${names[index]}=${shellQuote(folder)};`).join(" "),
  };
}

export const validateAcceptance: Builtin<{ folder: string; temporary?: Values }> = (
  { folder, temporary = {} },
  { files, root },
) => {
  const lasting = reposOf(files).map(({ path }) => path);
  const merges = Object.values(temporary).map(String).filter((path) => !lasting.includes(path));
  const complaints = contentsOf(files, folder).flatMap((name) => {
    const path = `${folder}/${name}`;
    if (COLLECTED.test(name.split("/").at(-1)!)) {
      return `${path} would be picked up by the project's own test command: rename it, without "test" or "spec"`;
    }
    const text = files.read(path, true) ?? "";
    if (citesFolder(text, root)) {
      return `${path} would work on this machine only: write its paths relative to the project`;
    }
    const merge = !RECORDS.includes(`qa/${name}`) && merges.find((merge) => text.includes(merge));
    return merge ? `${path} would stop working once ${merge} is removed: use its MAESTRO_CODE_ variable` : [];
  });
  return { outputs: {}, complaints };
};

export const sealAcceptance: Builtin<
  { slug?: string; folders?: Values },
  { confirmed: boolean; command: string; paths: Values; files: Json[]; changes: string }
> = async (args, context) => {
  const feature = featureOf(args, context);
  const hashes = feature.hashes(
    contentsOf(context.files, feature.path("qa")).map((path) => `qa/${path}`)
      .filter((name) => !RECORDS.includes(name)),
  );
  feature.write(ACCEPTANCE, { files: hashes });
  const paths = Object.keys(hashes).map((name) => feature.path(name));
  const { outputs: changes } = await describeChanges({ slug: feature.slug, paths, name: "qa" }, context);
  const files = [...changes.files, ...paths, feature.path(ACCEPTANCE)];
  const command = String(commandsIn(context.config, ROOT).acceptance || DEFAULT_COMMAND);
  const { folders = {} } = args;
  const variables = variableNames(Object.keys(folders));
  const merges = Object.fromEntries(
    Object.values(folders).map((folder, index) => [variables[index], folder]),
  );
  return {
    outputs: { confirmed: mayRun(context, feature), command, paths: merges, files, changes: changes.summary },
  };
};

export const storeAcceptance: Builtin = async (args, context) => {
  if (!decidedDirectly(context, featureOf(args, context).path(ACCEPTANCE), "always")) {
    throw new MaestroError("transition", "No person has confirmed the acceptance command for these tests");
  }
  await saveCommands(context, ROOT, { acceptance: DEFAULT_COMMAND });
  return { outputs: {} };
};

/** Whether a person was shown the files that were last sealed, and had them run. */
export function wereConfirmed(context: BuiltinContext, feature: Feature): boolean {
  return ["always", "run"].some((option) => decidedDirectly(context, feature.path(ACCEPTANCE), option));
}

/** Whether the tests that were last sealed run without anyone's being asked. */
export function mayRun(context: BuiltinContext, feature: Feature): boolean {
  return Boolean(commandsIn(context.config, ROOT).acceptance) || wereConfirmed(context, feature);
}

/** The files of the acceptance tests that are not as they were let run. */
export function unconfirmedFiles(context: BuiltinContext, feature: Feature): string[] {
  if (!mayRun(context, feature)) return [feature.path(ACCEPTANCE)];
  return Object.entries(feature.read<{ files: Record<string, string> }>(ACCEPTANCE)!.files)
    .filter(([name, hash]) => feature.hash(name) !== hash).map(([name]) => feature.path(name));
}
