/**
 * A run as a graph coloured by status. Watch shows a real run with it, and Try a simulated one.
 *
 * @module
 */
import { type ReactNode, useMemo } from "react";
import type { Run } from "../../../engine/run/run.ts";
import { findPlace, innerScope, rootScope, type Scope } from "../../../engine/run/scope.ts";
import { isFinished } from "../../../engine/run/state.ts";
import type { Values } from "../../../engine/base/json.ts";
import { isContainer } from "../../../engine/workflow/plan.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { truncate } from "../../../engine/base/text.ts";
import { type Card, diagramOf, type Link, type Track } from "../../diagram/diagram.ts";
import { itemName } from "../../standing.ts";
import { withoutCommands } from "../../wording.ts";
import { Canvas } from "../canvas/canvas.tsx";
import type { Mark } from "../canvas/cards.tsx";
import { Breadcrumbs } from "../parts/controls.tsx";
import { go } from "../route.ts";
import type { Focus } from "./focus.ts";
import { Items } from "./items.tsx";
import { STATUSES, type Statuses, tally } from "./statuses.ts";

interface Props {
  statuses: Statuses;
  /** The routes that were followed, as `routesIn` names them. */
  routes: ReadonlySet<string>;
  focus: Focus;
  onFocus(focus: Focus): void;
}

export function RunGraph({ statuses, routes, focus, onFocus }: Props): ReactNode {
  const { run } = statuses;
  const scopes = scopesAt(run, focus.level);
  const diagram = useMemo(() => diagramOf(scopes.map((scope) => trackOf(run, scope))), [
    run.plan,
    focus.level,
  ]);
  const crumbs = (
    <Breadcrumbs crumbs={crumbsTo(run, focus.level).map((c) => ({ ...c, go: () => onFocus(c) }))} />
  );
  if (!scopes.length) {
    const open = (index: number): void => {
      const child = run.entry(focus.level)?.branches?.[index]?.run;
      if (child) go("watch", child);
      else onFocus({ level: `${focus.level}[${index}]` });
    };
    return (
      <div className="canvas">
        {crumbs}
        <Items key={focus.level} map={focus.level} statuses={statuses} onOpen={open} />
      </div>
    );
  }

  const entered = ({ key }: Card): boolean => Boolean(run.entry(key)?.visits);
  const taken = ({ kind, from, to, at, label }: Link): boolean => {
    if (kind === "start" || kind === "needs") return entered(to);
    return routes.has(`${from.key}>${kind === "option" ? `options.${label}` : at.slice(0, 2).join(".")}`);
  };
  const open = (card: Card): void => {
    const empty = card.step!.type === "map" && !run.entry(card.key)?.items?.length;
    onFocus({ level: empty ? `${card.key}[0]` : card.key });
  };
  const follow = (["waiting", "running", "failed"] as const)
    .flatMap((status) => diagram.cards.find(({ key }) => statuses.ofStep(key) === status)?.key ?? [])[0];
  return (
    <Canvas
      diagram={diagram}
      scene={`${run.state.slug} ${focus.level}`}
      selected={focus.step}
      follow={follow}
      markOf={(card) => card.step && markOf(statuses, card.key)}
      taken={taken}
      onSelect={(step) => onFocus({ level: focus.level, step })}
      onOpen={open}
    >
      {crumbs}
    </Canvas>
  );
}

/** None for a map as a whole, which is shown as a list of items. */
function scopesAt(run: Run, level: string): Scope[] {
  const [, path, item] = /^(.*?)(?:\[(\d+)\])?$/.exec(level)!;
  const place = level ? findPlace(run, path) : undefined;
  if (!place || !isContainer(place.node)) return [rootScope(run)];
  const owner = { ...place, node: place.node };
  if (owner.node.type === "parallel") return owner.node.branches.map(({ id }) => innerScope(run, owner, id));
  return owner.node.type === "map" && item === undefined ? [] : [innerScope(run, owner, item)];
}

function trackOf(run: Run, { prefix, graph, workflow, owner, lane }: Scope): Track {
  return {
    key: prefix,
    label: owner?.node.type === "map" ? laneName(run, owner.path, lane!) : lane,
    order: graph.start === undefined ? "needs" : "routes",
    steps: graph.nodes.map((node) => ({ key: prefix + node.id, step: node as unknown as Values })),
    start: graph.start,
    maxVisits: workflow.defaults.max_visits,
  };
}

function laneName(run: Run, map: string, index: string): string {
  return truncate(itemName(run.entry(map)?.items?.[Number(index)] ?? null), 28) || "Each item";
}

/** Going back to a level selects the step that was open. */
function crumbsTo(run: Run, level: string): (Focus & { label: string })[] {
  const crumbs: (Focus & { label: string })[] = [{ level: "", label: rootScope(run).workflow.name }];
  let prefix = "";
  for (const segment of level ? level.split("/") : []) {
    const [id, lane] = segment.split(/[[\]]/);
    const node = findPlace(run, prefix + id)?.node;
    crumbs.at(-1)!.step = prefix + id;
    crumbs.push({ level: prefix + id, label: node?.label ?? id });
    if (node?.type === "map" && lane) {
      crumbs.push({ level: prefix + segment, label: laneName(run, prefix + id, lane) });
    }
    prefix += `${segment}/`;
  }
  return crumbs;
}

function markOf(statuses: Statuses, path: string): Mark {
  const status = statuses.ofStep(path);
  const entry = statuses.run.entry(path);
  const { words, ...look } = STATUSES[status];
  const note = entry && entry.visits > 1 ? `visit ${entry.visits}` : undefined;
  const mark: Mark = { ...look, status, note, words: status === "idle" ? "" : words };
  if (entry?.items?.length) {
    const items = statuses.ofItems(path);
    const counts = new Map(tally(items));
    const [done, failed] = [counts.get("done") ?? 0, counts.get("failed") ?? 0];
    mark.detail = `${done.toLocaleString("en")} of ${items.length.toLocaleString("en")} done` +
      (failed ? `, ${failed.toLocaleString("en")} failed` : "");
    if (!isFinished(entry)) mark.progress = (done + failed) / items.length;
  } else if (status === "failed") mark.detail = entry?.reason && withoutCommands(entry.reason);
  else if (status === "done" && entry?.node_type === "gate") {
    mark.detail = `Chose ${toText(entry.outputs.choice)}`;
  }
  return mark;
}
