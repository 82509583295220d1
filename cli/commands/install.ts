import { resolve } from "pathe";
import { MaestroError } from "../../engine/base/errors.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { choose, type InstallRequest, parseHarnesses } from "../install/choices.ts";
import { runsAffected } from "../install/live_runs.ts";
import { readManifest, refuseDowngrade } from "../install/manifest.ts";
import { findProgram } from "../install/programs.ts";
import type { FileChange } from "../install/reconcile.ts";
import { formatChanges, hasFailed } from "../install/report.ts";
import { fetchPacks, installedPacks, packsAfter } from "../install/team_packs/installed.ts";
import { describePack, summarizePack } from "../install/team_packs/summary.ts";
import { refuseUnsupported } from "../install/team_packs/team_pack.ts";
import { upgrade } from "../install/upgrade.ts";
import { refuseOwnNames } from "../install/wanted.ts";
import { safeVerbs } from "../serving.ts";
import { printable } from "../../engine/base/printable.ts";

export function install(call: Call): Promise<void> {
  return installAs(call, {
    harnesses: parseHarnesses(call.positionals),
    stacks: call.texts("stack").length > 0 ? call.texts("stack") : undefined,
    hooks: switchOf(call, "hooks"),
    mcp: switchOf(call, "mcp"),
    packs: call.texts("pack"),
    check: !call.has("no-check"),
    force: call.has("force"),
    dryRun: call.has("dry-run"),
    json: call.has("json"),
  });
}

/** Installs and reports, reading no flags from `call`. */
export async function installAs(
  call: Call,
  { packs = [], check = true, force = false, dryRun = false, json, ...request }: InstallRequest & {
    /** Team packs to add or update, each as `SOURCE[#REF]`. */
    packs?: string[];
    check?: boolean;
    force?: boolean;
    dryRun?: boolean;
    json?: boolean;
  },
): Promise<void> {
  const { project } = call;
  refuseHome(project.root);
  const installed = readManifest(project.files);
  refuseDowngrade(installed);
  const choices = await choose(project.files, request, installed?.choices);
  const earlier = installedPacks(project, installed);
  const fetched = await fetchPacks(project, call.cwd, packs, earlier);
  const teamPacks = packsAfter(earlier, fetched, []);
  teamPacks.forEach(refuseUnsupported);
  for (const pack of fetched) await refuseOwnNames(project, installed, choices, pack);
  const summaries = fetched.map((pack) =>
    summarizePack(pack, earlier.find(({ name }) => name === pack.name))
  );
  if (summaries.length && !json) call.print(summaries.flatMap(describePack).map(printable).join("\n"));

  const { changes, written, ignored } = await upgrade(project, installed, choices, {
    safeVerbs: await safeVerbs(call),
    teamPacks,
    check,
    dryRun,
    force,
  });
  const { goOn, halted } = await runsAffected(project, written);

  if (json) {
    const ok = !hasFailed(changes);
    call.print({ ok, dry_run: dryRun, ...choices, packs: summaries, changes, needs_rebase: halted });
  } else {
    const titles = choices.harnesses.map((name) => HARNESSES[name].title).join(", ");
    const fresh = dryRun
      ? []
      : choices.harnesses.filter((name) => !installed?.choices.harnesses.includes(name));
    call.print([
      `${dryRun ? "Would install" : "Installing"} for ${titles} in ${project.root}`,
      `Stacks: ${choices.stacks.join(", ") || "none"}${choices.detect_stacks ? " (detected)" : ""}`,
      ...formatChanges(changes, dryRun),
      ...goOn.map((slug) => `Live run "${slug}" goes on under the workflow that it began with.`),
      ...halted.map((slug) =>
        `The workflow of live run "${slug}" changes. To go on: maestro rebase --slug ${slug}`
      ),
      ...await Promise.all(
        fresh.map(async (name) => `${HARNESSES[name].title}: ${(await HARNESSES[name].setup()).nextStep}.`),
      ),
    ].join("\n"));
    if (!await findProgram("maestro")) {
      call.warn("The harness runs `maestro` by name, but it is not on PATH.");
    }
  }
  for (const reason of ignored) call.warn(`warning: ${reason}, Maestro's entries included.`);
  refuseFailures("install", changes);
}

export async function uninstall(call: Call): Promise<void> {
  const { project } = call;
  const named = parseHarnesses(call.positionals);
  const dryRun = call.has("dry-run");
  const installed = readManifest(project.files);
  const packs = call.texts("pack");
  const teamPacks = packsAfter(installedPacks(project, installed), [], packs);
  const isPartial = named.length > 0 || packs.length > 0;
  // What stays would be measured against this version's files, and the newer one's taken for retired.
  if (isPartial) refuseDowngrade(installed);
  const harnesses = installed?.choices.harnesses.filter((name) => isPartial && !named.includes(name)) ?? [];
  const { changes } = installed
    ? await upgrade(project, installed, { ...installed.choices, harnesses }, {
      safeVerbs: await safeVerbs(call),
      teamPacks,
      check: packs.length > 0 && harnesses.length > 0 && !call.has("no-check"),
      dryRun,
      removeOnly: true,
    })
    : { changes: [] };

  if (call.has("json")) call.print({ ok: !hasFailed(changes), dry_run: dryRun, harnesses, changes });
  else if (!installed) call.print(`Maestro is not installed in ${project.root}`);
  else {
    call.print([
      `${dryRun ? "Would uninstall" : "Uninstalling"} from ${project.root}`,
      ...formatChanges(changes, dryRun),
      ...(project.slugs().length > 0 ? ["Runs stay in .maestro/runs."] : []),
    ].join("\n"));
  }
  refuseFailures("uninstall", changes);
}

/** There, `.claude` and `.codex` are the settings of every project. A repository of dotfiles makes it the root. */
function refuseHome(root: string): void {
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE");
  if (!home || resolve(root, home) !== root) return;
  throw new MaestroError(
    "setup",
    `Cannot install in ${root}: it is your home folder, whose harness settings apply to every project`,
    "Go to a project's own repository, or name its folder with --root.",
  );
}

/** The setting of `--NAME` and `--no-NAME`; `undefined` when neither is given. */
function switchOf(call: Call, name: string): boolean | undefined {
  const [on, off] = [call.has(name), call.has(`no-${name}`)];
  if (on && off) throw new MaestroError("usage", `Cannot take both --${name} and --no-${name}`);
  return on || (off ? false : undefined);
}

function refuseFailures(verb: string, changes: FileChange[]): void {
  const failed = changes.filter((change) => change.status === "failed");
  if (failed.length === 0) return;
  const more = failed.length > 1 ? `\n${failed.length - 1} more failed, as listed above.` : "";
  throw new MaestroError(
    "setup",
    failed[0].note + more,
    `The rest is done; \`maestro ${verb}\` again finishes.`,
  );
}
