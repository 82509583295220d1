// Acceptance tests live in the run's folder, which is inside the project and is committed with it.
// An agent writes them, so their exit code counts only for the very files that a person confirmed.
import type { Files } from "../../../run/world.ts";
import type { Builtin, BuiltinContext } from "../../builtin.ts";
import { decidedDirectly } from "../decisions.ts";
import { type Feature, featureOf } from "../feature.ts";

export const ACCEPTANCE = "qa/acceptance.json";
export const INTEGRATION = "qa/integration.json";
export const QA_REPORT = "qa/report.md";
export const QA_RESULT = "qa/result.json";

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
    return citesFolder(files.read(path) ?? "", root)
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
  return { outputs: { confirmed: decidedDirectly(context, feature.path(ACCEPTANCE), "run"), files } };
};

/** The files of the acceptance tests that are not as a person confirmed them. */
export function unconfirmedFiles(context: BuiltinContext, feature: Feature): string[] {
  if (!decidedDirectly(context, feature.path(ACCEPTANCE), "run")) return [feature.path(ACCEPTANCE)];
  return Object.entries(feature.read<{ files: Record<string, string> }>(ACCEPTANCE)!.files)
    .filter(([name, hash]) => feature.hash(name) !== hash).map(([name]) => feature.path(name));
}
