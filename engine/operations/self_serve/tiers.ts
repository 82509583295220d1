/**
 * The way into `.workflows/`, and from there to the package tier.
 *
 * @module
 */
import { MaestroError } from "../../base/errors.ts";
import { graphsIn } from "../../workflow/graph.ts";
import { loadAll } from "../../workflow/compiler/includes.ts";
import { readOverlays } from "../../workflow/overlays/overlay.ts";
import { filesOfId, locateWorkflow, tierOf, workflowIds } from "../../workflow/locate.ts";
import type { Graph, Node, Plan } from "../../workflow/plan.ts";
import { formatProblems } from "../../workflow/problem_format.ts";
import { PACKAGE_WORKFLOWS, PROJECT_OVERLAYS, SELF_SERVE_WORKFLOWS } from "../../workflow/sources.ts";
import { didYouMean } from "../../base/suggest.ts";
import { normalizeText, quoteAll } from "../../base/text.ts";
import { toolsOf } from "../../run/settings.ts";
import { scenarioPathOf } from "../../simulation/scenario_file.ts";
import { listRuns } from "../runs.ts";
import { Collection, type WriteOutcome } from "../../store/collections.ts";
import type { Project } from "../../store/project.ts";
import { LintError, sourcesOf } from "../compile.ts";
import { type Consent, HarmError, isAccepted } from "./consent.ts";
import { registerWorkflow, skillsRunning } from "./register.ts";
import { applyChanges, type Changes, checkId, compileStaged, declaredId, idOfFile } from "./staging.ts";

export interface Incoming {
  /** Its name within `.workflows/`, such as `digest.json`. */
  name: string;
  text: string;
  /** The text of its scenario file. */
  scenarios?: string;
}

export interface SavedWorkflow {
  id: string;
  file: string;
  change: WriteOutcome;
  /** The package workflow that it now hides. */
  shadows?: string;
  warnings: string[];
}

export interface Promoted {
  id: string;
  from: string;
  file: string;
}

/**
 * Validates a workflow of any dialect, and writes it to `.workflows/`.
 *
 * @param request.id Default: the workflow's own `id` or `name`, else `fallbackId`.
 * @param request.from The file that the text is from, where its errors are to be put right.
 * @throws {MaestroError} With every reason, if it is refused. Nothing is written then.
 */
export async function saveWorkflow(
  project: Project,
  request: { text: string; id?: string; fallbackId?: string; from?: string; force?: Consent },
): Promise<SavedWorkflow> {
  const text = normalizeText(request.text);
  const extension = /^\s*\{\s*"/.test(text) ? "json" : "yaml";
  const id = request.id ?? declaredId(text) ?? request.fallbackId;
  if (id === undefined) {
    // Text that cannot be read has no id either, and the reason for that is the one to give.
    const file = `${SELF_SERVE_WORKFLOWS}/unnamed.${extension}`;
    compileStaged(project, new Map([[file, text]]), file);
    throw new MaestroError(
      "usage",
      "Cannot tell what to call this workflow",
      'Give it a "name", or add --id',
    );
  }
  const name = `${checkId(id)}.${extension}`;
  try {
    return (await admitWorkflows(project, [{ name, text }], request.force))[0];
  } catch (error) {
    const { from } = request;
    if (!from || !(error instanceof LintError)) throw error;
    const staged = `${SELF_SERVE_WORKFLOWS}/${name}`;
    throw new LintError(
      from,
      error.problems.map((one) => one.file === staged ? { ...one, file: from } : one),
    );
  }
}

/**
 * Validates workflows, which may include each other, and then writes all of them or none.
 *
 * @param force A list must accept what they would shadow, too. Otherwise that is only reported.
 */
export async function admitWorkflows(
  project: Project,
  incoming: Incoming[],
  force: Consent = false,
): Promise<SavedWorkflow[]> {
  const config = await project.config();
  return await project.exclusive("workflows", () => {
    const sources = sourcesOf(project);
    const changes: Changes = new Map();
    const replaced: string[] = [];
    const entries = incoming.map(({ name, text, scenarios }) => {
      const id = checkId(idOfFile(name)!);
      const file = `${SELF_SERVE_WORKFLOWS}/${name}`;
      const found = locateWorkflow(id, sources);
      const old = found?.tier === "self-serve" ? found.file : undefined;
      const change: WriteOutcome = !old
        ? "created"
        : old === file && sources.read(old) === text
        ? "unchanged"
        : "updated";
      if (old && old !== file) changes.set(old, undefined);
      if (change !== "unchanged") changes.set(file, text);
      if (change === "updated") replaced.push(old!);
      const tests = scenarioPathOf(file);
      if (scenarios !== undefined && scenarios !== sources.read(tests)) {
        if (sources.read(tests) !== undefined) replaced.push(tests);
        changes.set(tests, scenarios);
      }
      const shadows = old
        ? found!.shadows
        : found?.file.startsWith(`${PACKAGE_WORKFLOWS}/`)
        ? found.file
        : undefined;
      return { id, file, change, shadows };
    });
    const saved = entries.map((entry): SavedWorkflow => {
      const { plan, warnings } = compileStaged(project, changes, entry.file);
      const nodes = nodesOf(plan, plan.files[plan.main]);
      const allowed = (wanted?: string[]): string[] =>
        toolsOf(config, { workflow: plan.files[plan.main] }, wanted)!;
      refuseTools(entry.file, nodes, allowed);
      return {
        ...entry,
        warnings: [...warnings.map((one) => formatProblems([one])), ...missingCollections(project, nodes)],
      };
    });
    const shadowed = entries.flatMap(({ change, shadows }) =>
      Array.isArray(force) && change === "created" ? shadows ?? [] : []
    );
    const harms = [...replaced.map((file) => `replace ${file}`), ...shadowed.map((file) => `shadow ${file}`)];
    if (!isAccepted(harms, force)) {
      throw new HarmError(
        `Cannot ${harms.join(", or ")}${shadowed.length ? "" : ": the text differs"}. Nothing was written`,
        "Add --force to replace it, or use another id",
        harms,
      );
    }
    applyChanges(project, changes);
    return saved;
  });
}

/**
 * Moves self-serve workflows into `.maestro/workflows/`, where they are trusted.
 *
 * @throws {MaestroError} If one would not compile there; or, without `force`, would replace a package workflow
 * or halt a live run. Nothing is moved then.
 */
export function promoteWorkflows(
  project: Project,
  ids: string[],
  force: Consent = false,
): Promise<Promoted[]> {
  return project.exclusive("workflows", async () => {
    const running = (await listRuns(project)).filter(({ status }) => status === "running");
    const sources = sourcesOf(project);
    const changes: Changes = new Map();
    const replaced: string[] = [];
    const moves = [...new Set(ids)].map((named): Promoted => {
      const id = idOfFile(named) ?? named;
      const { file: from, tier } = locateWorkflow(id, sources) ?? {};
      if (!from || tier !== "self-serve") {
        const reason = from ? "it is a package workflow already" : `it is not in ${SELF_SERVE_WORKFLOWS}/`;
        const hint = from ? "" : didYouMean(id, workflowIds(sources));
        throw new MaestroError(
          "setup",
          `Cannot promote "${id}": ${reason}${hint}`,
          'See each tier with "maestro workflows"',
        );
      }
      const stranded = readOverlays(sources).find(({ document, target }) =>
        target === from && tierOf(document.file) === "self-serve"
      );
      if (stranded) {
        throw new MaestroError(
          "setup",
          `Promoting "${id}" would take it out of reach of the overlay ${stranded.document.file}`,
          `Read that overlay, and move it to ${PROJECT_OVERLAYS}/ first`,
        );
      }
      const promoted = (path: string): string => PACKAGE_WORKFLOWS + path.slice(SELF_SERVE_WORKFLOWS.length);
      const file = promoted(from);
      for (const rival of filesOfId(PACKAGE_WORKFLOWS, id, sources)) {
        replaced.push(rival);
        changes.set(rival, undefined);
      }
      // The JSON that a workflow was converted from goes too. Left behind, it would be found first.
      for (const path of filesOfId(SELF_SERVE_WORKFLOWS, id, sources)) {
        changes.set(path, undefined).set(promoted(path), sources.read(path));
      }
      const [tests, movedTests] = [from, file].map(scenarioPathOf);
      const scenarios = sources.read(tests);
      // Fixtures are named from the scenario file's folder, so one that has any stays, and finds its workflow by id.
      if (scenarios && !/\bfrom["']?\s*:/.test(scenarios) && sources.read(movedTests) === undefined) {
        changes.set(tests, undefined).set(movedTests, scenarios);
      }
      return { id, from, file };
    });
    const halted = running.filter(({ workflow }) => {
      const text = workflow && sources.read(workflow);
      return text && [...loadAll(workflow, text, sources).keys()].some((file) => changes.has(file));
    }).map(({ slug }) => slug).sort();
    const harms = [
      ...replaced.map((file) => `replace ${file}`),
      ...halted.map((slug) => `halt the run "${slug}"`),
    ];
    if (!isAccepted(harms, force)) {
      const message = `Promoting ${quoteAll(moves.map(({ id }) => id))} would ${harms.join(", and ")}`;
      throw new HarmError(message, "Add --force to do so", harms);
    }
    for (const { id, from, file } of moves) {
      // By id, a package workflow never finds a self-serve child: it would silently get another, or none.
      const children = [...loadAll(from, sources.read(from)!, sources).keys()];
      const left = children.filter((child) =>
        child.startsWith(`${SELF_SERVE_WORKFLOWS}/`) && !changes.has(child)
      );
      if (left.length) {
        const together = [...ids, ...left.map(idOfFile)].join(" ");
        const message = `Cannot promote "${id}" without ${left.join(", ")}, which it includes`;
        throw new MaestroError("setup", message, `Run: maestro promote ${together}`);
      }
      compileStaged(project, changes, file);
    }
    applyChanges(project, changes);
    for (const { from, file } of moves) {
      for (const name of skillsRunning(project, from)) registerWorkflow(project, file, { name, force: true });
    }
    return moves;
  });
}

/** Every node of one file, at any depth. */
function nodesOf(plan: Plan, graph: Graph): Node[] {
  return graph.nodes.flatMap((node) =>
    node.type === "subworkflow"
      ? [node]
      : [node, ...graphsIn(plan, node).flatMap((inner) => nodesOf(plan, inner))]
  );
}

/** A run would drop these tools without a word, so the author hears of them now. */
function refuseTools(file: string, nodes: Node[], allowed: (wanted?: string[]) => string[]): void {
  const reasons = nodes.flatMap((node) => {
    if (node.type !== "agent" || !node.tools) return [];
    const beyond = node.tools.filter((tool) => !allowed([tool]).length);
    return beyond.length ? [`step "${node.id}" asks for ${quoteAll(beyond)}`] : [];
  });
  if (!reasons.length) return;
  throw new MaestroError(
    "lint",
    `${file} asks for tools above the self-serve ceiling: ${reasons.join("; ")}`,
    `Choose from ${quoteAll(allowed())}. The ceiling is self_serve.tools in maestro.config.yaml`,
  );
}

function missingCollections({ files }: Project, nodes: Node[]): string[] {
  const existing = Collection.names(files);
  const named = new Set(nodes.map((node) => node.type === "builtin" && node.with?.collection));
  return [...named].flatMap((name) =>
    typeof name === "string" && !name.includes("${") && !existing.includes(name.toLowerCase().normalize())
      ? [`warning: there is no collection "${name}" yet; before a run: maestro collections create "${name}"`]
      : []
  );
}
