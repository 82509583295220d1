// Acceptance tests live in the run's folder, which is inside the project and is committed with it.
// An agent writes them, so they run only if a person confirmed those very files, or a command for all such tests.
import { type Builtin, type BuiltinContext, type Files, MaestroError } from "../../../engine/pack.ts";
import { decidedDirectly } from "../decisions.ts";
import { type Feature, featureOf } from "../feature.ts";
import { saveCommands, storedCommands } from "../workspace/commands.ts";
import { ROOT } from "../workspace/repos.ts";

const ACCEPTANCE = "qa/acceptance.json";
export const INTEGRATION = "qa/integration.json";
export const QA_REPORT = "qa/report.md";
export const QA_RESULT = "qa/result.json";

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

export const validateAcceptance: Builtin = ({ folder }, { files, root }) => ({
  outputs: {},
  complaints: contentsOf(files, String(folder)).flatMap((name) => {
    const path = `${folder}/${name}`;
    if (COLLECTED.test(name.split("/").at(-1)!)) {
      return `${path} would be picked up by the project's own test command: rename it, without "test" or "spec"`;
    }
    return citesFolder(files.read(path, true) ?? "", root)
      ? `${path} would work on this machine only: write its paths relative to the project`
      : [];
  }),
});

export const sealAcceptance: Builtin = (args, context) => {
  const feature = featureOf(args, context);
  const hashes = feature.hashes(
    contentsOf(context.files, feature.path("qa")).map((path) => `qa/${path}`)
      .filter((name) => ![ACCEPTANCE, INTEGRATION, QA_REPORT, QA_RESULT].includes(name)),
  );
  feature.write(ACCEPTANCE, { files: hashes });
  const files = [...Object.keys(hashes), ACCEPTANCE].map((name) => feature.path(name));
  const command = String(storedCommands(context, ROOT).acceptance || DEFAULT_COMMAND);
  return { outputs: { confirmed: mayRun(context, feature), command, files } };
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
  return Boolean(storedCommands(context, ROOT).acceptance) || wereConfirmed(context, feature);
}

/** The files of the acceptance tests that are not as they were let run. */
export function unconfirmedFiles(context: BuiltinContext, feature: Feature): string[] {
  if (!mayRun(context, feature)) return [feature.path(ACCEPTANCE)];
  return Object.entries(feature.read<{ files: Record<string, string> }>(ACCEPTANCE)!.files)
    .filter(([name, hash]) => feature.hash(name) !== hash).map(([name]) => feature.path(name));
}
