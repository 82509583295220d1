/**
 * Looking for faults in a workflow with no scenario. The analysis says what cannot happen, and the search shows
 * what can; a way that neither settles is reported as undecided.
 *
 * @module
 */
import type { Plan } from "../workflow/plan.ts";
import { toText } from "../workflow/templates/template.ts";
import { Interpreter } from "./analysis/interpreter.ts";
import type { FlowPoint } from "./analysis/traps.ts";
import { admits } from "./analysis/value.ts";
import { Coverage, type Way } from "./coverage.ts";
import { retrace, search, type SearchOptions, type SearchSummary, type Trail } from "./search/search.ts";
import { activePlaces, liveValueOf } from "./search/situation.ts";
import type { Simulation } from "./simulation.ts";
import { pathInFile, siteOf, type StepSite } from "./sites.ts";

interface Fault {
  kind: "dead-end" | "never-takeable" | "endless-loop";
  file: string;
  /** The path from the top of that file. */
  step: string;
  message: string;
  /** A walk to the place. A step that cannot be reached has none. */
  walk?: Simulation;
}

export interface Exploration extends SearchSummary {
  faults: Fault[];
  ways: number;
  taken: number;
  /** Ways of an included file that only other inputs than this workflow's can lead to. */
  unused: Way[];
  undecided: Way[];
  /** False when the analysis gave up, so that nothing could be shown to be impossible. */
  analysed: boolean;
}

export async function explore(plan: Plan, options: SearchOptions): Promise<Exploration> {
  const interpreter = new Interpreter(plan, options.builtins);
  const analysed = interpreter.run();
  const { tracking, takeable, reached } = interpreter;
  const traps = new Map<StepSite, FlowPoint[]>();
  for (const point of analysed ? interpreter.trapped : []) {
    traps.set(point.site, [...traps.get(point.site) ?? [], point]);
  }

  const coverage = new Coverage();
  coverage.include(plan);
  const firstEntries = new Map<string, Trail>();
  const found = new Map<string, Omit<Fault, "walk"> & { trail?: Trail }>();
  const report = (key: string, kind: Fault["kind"], site: StepSite, message: string, trail: Trail): void => {
    if (!found.has(key)) {
      found.set(key, { kind, file: site.region.workflow.file, step: pathInFile(site), message, trail });
    }
  };

  const isOpen = (key: string): boolean => !coverage.taken.has(key) && (!analysed || takeable.has(key));
  const wantsRepeats = (): boolean => [...coverage.ways.keys()].some(isOpen);
  const summary = await search(tracking, { ...options, wantsRepeats }, ({ simulation, trail }) => {
    const { run, traces } = simulation;
    coverage.add(plan, traces);
    for (const trace of traces) {
      const key = trace.kind === "entered" && nameOf(siteOf(plan, trace.step));
      if (key && !firstEntries.has(key)) firstEntries.set(key, trail);
    }
    const open = simulation.open();
    // While another step is open, it may yet supply what a stuck one lacks.
    for (const step of open.every((one) => simulation.needOf(one) === "stuck") ? open : []) {
      const site = siteOf(plan, step);
      report(
        nameOf(site),
        "dead-end",
        site,
        `the step cannot be served: ${run.entry(step)!.unresolved}`,
        trail,
      );
    }
    for (const place of traps.size ? activePlaces(run) : []) {
      const site = siteOf(plan, place.path);
      const trap = traps.get(site)?.find(({ known }) =>
        [...known.values].every(([variable, value]) =>
          variable.name === "visits" || admits(value, toText(liveValueOf(run, place, variable)))
        )
      );
      if (!trap) continue;
      const steps = stepsAfter(trap);
      const message = `from here, no route or option leads out of the loop through ${steps.join(", ")}`;
      report(`${site.region.workflow.file} ${steps.toSorted()}`, "endless-loop", site, message, trail);
    }
  });

  const missed = coverage.byFile().flatMap((file) => file.missed);
  const reachable = new Set([...reached].map(nameOf));
  const impossible = new Set(analysed ? missed.filter(({ key }) => !takeable.has(key)) : []);
  const unused = forOtherCallers(interpreter, [...impossible]);
  for (const way of impossible) {
    if (unused.includes(way)) continue;
    const { key, file, step, label } = way;
    const name = `${file}#${step}`;
    const fault = { kind: "never-takeable", file, step, trail: firstEntries.get(name) } as const;
    if (reachable.has(name)) found.set(key, { ...fault, message: `no run can take "${label}"` });
    else found.set(name, { ...fault, message: "no run can run this step" });
  }

  const faults: Fault[] = [];
  for (const { trail, ...fault } of found.values()) {
    faults.push({ ...fault, walk: trail && await retrace(tracking, options.builtins, trail) });
  }
  const ways = coverage.ways.size;
  return {
    ...summary,
    faults,
    ways,
    taken: ways - missed.length,
    unused,
    undecided: missed.filter((way) => !impossible.has(way)),
    analysed,
  };
}

/** Of the ways that this plan cannot take, those that their file can take with other inputs. */
function forOtherCallers({ plan, specs }: Interpreter, impossible: Way[]): Way[] {
  const files = new Set(impossible.map(({ file }) => file));
  return [...files].filter((file) => file !== plan.main).flatMap((main) => {
    const alone = new Interpreter({ ...plan, main }, specs);
    const analysed = alone.run();
    return impossible.filter(({ file, key }) => file === main && (!analysed || alone.takeable.has(key)));
  });
}

function nameOf(site: StepSite): string {
  return `${site.region.workflow.file}#${pathInFile(site)}`;
}

function stepsAfter(trap: FlowPoint): string[] {
  const points = new Set([trap]);
  for (const point of points) for (const next of point.next) points.add(next);
  return [...new Set([...points].map(({ site }) => pathInFile(site)))];
}
