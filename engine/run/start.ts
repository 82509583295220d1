import { findNode } from "../workflow/graph.ts";
import type { Values } from "../base/json.ts";
import type { MapNode, Plan } from "../workflow/plan.ts";
import type { Trace } from "./events.ts";
import { startScope } from "./flow/flow.ts";
import { bindInputs } from "./inputs.ts";
import { laneAttempt } from "./flow/lanes.ts";
import { inputsOf, lookupIn, loopValues, stepValues } from "./lookup.ts";
import { Run } from "./run.ts";
import { innerScope, locate, type Place, rootScope, type Scope } from "./scope.ts";
import { NEW_STATE, type Parent, type State, timestamp } from "./state.ts";
import type { World } from "./world.ts";

export interface Start {
  slug: string;
  /** As they were given; the workflow's types and defaults are applied. A child run's are taken as they are. */
  inputs?: Values;
  memory?: State["memory"];
  parent?: Parent;
  /** The serial that an earlier run under this slug reached, so that none of its tokens comes back. */
  serial?: number;
  /** The step at which its parent is to pause. */
  pauseAt?: string;
  /** What is known to be secret among the values that it starts with. */
  local?: State["local"];
}

/**
 * Makes a run and moves it to its first step.
 *
 * @throws {MaestroError} If an input is missing or of the wrong type.
 */
export function startRun(plan: Plan, start: Start, world: World): { run: Run; trace: Trace[] } {
  const { slug, inputs = {}, memory, parent, serial = 0, pauseAt, local } = start;
  const main = plan.files[plan.main];
  const now = timestamp(world.now());
  const state: State = {
    ...NEW_STATE,
    slug,
    created_at: now,
    updated_at: now,
    inputs,
    workflow: identityOf(plan),
    ...(memory && { memory }),
    ...(parent && { parent }),
    run: {
      status: "running",
      cursors: [],
      serial,
      ...(serial && { first_serial: serial }),
      ...(pauseAt && { pause: { at: pauseAt } }),
    },
    frames: {},
    steps: {},
    gates: [],
    notes: [],
    ...(local && { local }),
  };
  const run = new Run(plan, state, world);
  const root = rootScope(run);
  if (!parent) {
    state.inputs = bindInputs(main, { ...inputs, slug }, run.world.files, lookupIn(run, root));
  }
  startScope(run, root);
  const trace = run.settle()?.trace ?? [];
  run.snapshot();
  return { run, trace };
}

/** How a state names its plan. There is a digest only once the plan is stored. */
export function identityOf(plan: Plan, planDigest = ""): State["workflow"] {
  const { file, name, meta, sha256 } = plan.files[plan.main];
  return { file, name: typeof meta?.id === "string" ? meta.id : name, sha256, plan: planDigest };
}

/** What the child run of one item starts from: all that the item can see of the parent, frozen. */
export function childStart(
  run: Run,
  step: string,
  lane: string,
): Pick<Start, "inputs" | "pauseAt" | "local"> & { parent: Parent } {
  const map = locate(run, step) as Place<MapNode>;
  const item = innerScope(run, map, lane);
  const { slug, parent } = run.state;
  const steps: Values = {};
  for (let scope: Scope | undefined = map.scope; scope; scope = scope.owner?.scope) {
    for (const { id } of scope.graph.nodes) {
      if (!Object.hasOwn(steps, id) && !findNode(item.graph, id)) {
        steps[id] = frozenStep(run, scope.prefix + id);
      }
    }
  }
  const loop = loopValues(run, item);
  return {
    inputs: inputsOf(run, item),
    pauseAt: run.state.run.pause?.at,
    local: run.state.local,
    parent: {
      slug,
      step,
      token: laneAttempt(run, step, lane)!,
      route: [...parent?.route ?? [], ...item.prefix.slice(0, -1).split("/")],
      index: Number(lane),
      item: loop.item,
      outer: { steps: { ...parent?.outer.steps, ...steps }, loop },
    },
  };
}

function frozenStep(run: Run, path: string): Values {
  const { node } = locate(run, path);
  const { branches, ...values } = stepValues(run.entry(path));
  if (node.type === "parallel" && branches) values.branches = structuredClone(branches);
  if (node.type === "dag") {
    values.steps = Object.fromEntries(
      node.body.nodes.map(({ id }) => [id, frozenStep(run, `${path}/${id}`)]),
    );
  }
  return values;
}
