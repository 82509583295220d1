/**
 * Importing a run of the Python reference.
 *
 * @module
 */
import { digest } from "../../base/digest.ts";
import { readDocument } from "../../workflow/document/document.ts";
import { MaestroError } from "../../base/errors.ts";
import { own } from "../../base/json.ts";
import { resolveScalars } from "../../workflow/document/yaml_tags.ts";
import { adoptLedger, type ForeignLedger, isForeignLedger } from "./ledger.ts";
import { worldOf } from "../../store/world.ts";
import type { Driver } from "../../runtime/driver.ts";
import { currentMemory, freshRun, preparePlan } from "../../runtime/begin.ts";
import { compileOrRefuse } from "../compile.ts";

export interface Upgrade {
  needed: boolean;
  /** `compatible-rebase` goes on at the same cursor. `legacy-rebuild` starts again, with the same inputs and files. */
  mode?: "compatible-rebase" | "legacy-rebuild";
  workflow?: string;
  cursors?: string[];
  selected_repos?: string[];
  /** What does not carry over as it is. */
  validations?: string[];
  applied?: boolean;
  backup?: string;
}

const MANIFEST_FORMAT = 1;

/** Previews the import of a run or, with `apply`, makes it after backing the old ledger up. */
export async function upgradeRun(
  driver: Driver,
  options: { workflow?: string; apply?: boolean } = {},
): Promise<Upgrade> {
  const { project, slug, ledger } = driver;
  const statePath = `${ledger.folder}/state.yaml`;
  const text = ledger.version() ? undefined : project.files.read(statePath);
  if (text === undefined) return { needed: false };
  const foreign = readForeign(driver, statePath, text);

  const { plan } = compileOrRefuse(project, options.workflow ?? foreign.workflow.file);
  await preparePlan(project, plan);
  const { run, unknown } = adoptLedger(plan, foreign, slug, worldOf(ledger, foreign, await project.config()));
  const lost = foreign.run.status === "running"
    ? foreign.run.cursors.filter((step) => unknown.includes(step))
    : [];
  const edited = [
    foreign.workflow,
    ...Object.values(foreign.frames ?? {}).map(({ workflow: file, sha256 }) => ({ file, sha256 })),
  ]
    .filter(({ file, sha256 }) => (own(plan.files, file)?.sha256 ?? sha256) !== sha256);
  const preview: Upgrade = {
    needed: true,
    mode: lost.length ? "legacy-rebuild" : "compatible-rebase",
    workflow: plan.main,
    cursors: lost.length ? [] : [...run.cursors],
    selected_repos: selectedRepositories(driver),
    validations: [
      ...new Set(edited.map(({ file }) => `${file} has been edited since the run took it up`)),
      ...lost.length
        ? [`${plan.main} has no step ${lost.join(", ")}, so the run starts again; its files stay`]
        : unknown.map((step) => `${plan.main} has no step ${step}, so its result is dropped`),
    ],
  };
  if (!options.apply) return { ...preview, applied: false };

  const backup = `${ledger.folder}/state.pre-upgrade-${digest(text).slice(0, 12)}.yaml`;
  await driver.create({ type: "import", mode: preview.mode! }, async () => {
    project.files.copy(statePath, backup);
    const manifest = `${ledger.folder}/run-upgrade.json`;
    project.files.write(
      manifest,
      `${JSON.stringify({ format: MANIFEST_FORMAT, ...preview, backup }, null, 2)}\n`,
    );
    const inputs = {
      ...foreign.inputs,
      ...(own(plan.files[plan.main].inputs, "upgrade_manifest") && { upgrade_manifest: manifest }),
    };
    const made = lost.length ? await freshRun(driver, plan, { inputs }, currentMemory(project)) : { run };
    made.run.state.upgrade = { manifest, source_state_backup: backup };
    return made;
  });
  return { ...preview, applied: true, backup };
}

function readForeign({ ledger }: Driver, path: string, text: string): ForeignLedger {
  // The reference writes control characters as they are, and leaves text like `12e3` unquoted.
  const escaped = text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (raw) => `\\u${raw.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const { tree, problems } = readDocument(path, escaped);
  const value = resolveScalars(tree, /\.|e[+-]/);
  const cause = problems.length
    ? `line ${problems[0].line}: ${problems[0].message}`
    : "it is no ledger of the Python Maestro";
  if (isForeignLedger(value) && value.format === undefined) return value;
  throw new MaestroError(
    "setup",
    `${path} is damaged, and has no records beside it: ${cause}`,
    `Nothing was changed. Restore the run's folder (git checkout -- ${ledger.folder}), or move it away to start again`,
  );
}

/** The repositories that the old run wrote a design for. */
function selectedRepositories({ project, ledger }: Driver): string[] {
  return project.files.list(`${ledger.folder}/lld`).filter((name) => name.endsWith(".md")).map((name) =>
    name.slice(0, -3)
  );
}
