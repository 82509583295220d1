import type { Json } from "../../../base/json.ts";
import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import { escapeTemplate, parseTemplate, type Placeholder, TemplateError } from "../../templates/template.ts";
import type { Draft } from "../draft.ts";
import { rewriteStrings } from "../rewrite.ts";
import { allDagSteps, type DagScope, type DagStep } from "./steps.ts";

const ROOTS = ["inputs", "steps", "env", "config", "loop"];
const FORMS =
  "${inputs.NAME}, ${steps.ID.outputs.NAME}, ${env.NAME}, ${config.KEY}, ${loop.item} or ${loop.index}";
const LOOP_OUTPUTS = ["results", "failures", "count", "failed"];

/** Where something is written. `step` is absent in `output_mapping`. */
export interface LinkSite {
  step?: DagStep;
  path: DocumentPath;
  needle?: string;
  /** In the step's own `if`. */
  weighing?: boolean;
}

/** Resolves the names that steps use for each other, and records the dependencies that this implies. */
export class Links {
  readonly steps: DagStep[];
  readonly #ids: Map<string, string>;
  /** The native node that holds the top-level steps. */
  readonly rootId: string;

  constructor(readonly draft: Draft, readonly top: DagScope) {
    this.steps = allDagSteps(top);
    this.#ids = draft.idsOf(this.steps.map(({ id }) => id));
    this.rootId = draft.newId("dag");
  }

  nodeId(step: DagStep): string {
    return this.#ids.get(step.id)!;
  }

  /** The step that `id` means at a site: the nearest of that name, also from inside a `parallel` group. */
  find(id: string, site: LinkSite): DagStep | undefined {
    const { path, needle } = site;
    for (const scope of scopesAround(site.step?.scope ?? this.top)) {
      const [found, rival] = scope.steps.has(id) ? [scope.steps.get(id)] : scope.grouped.get(id) ?? [];
      if (!rival && found) return found;
      if (!rival) continue;
      const message = `Cannot tell which step "${id}" is meant: two groups have one. Rename either`;
      return this.draft.error("ambiguous-step", message, path, { needle });
    }
    const loop = this.steps.find((step) => step.id === id)?.scope.owner;
    const message = loop
      ? `Step "${id}" is inside "${loop.id}", and only the loop itself can be named from here`
      : `Cannot find step "${id}"`;
    const suggestion = loop ? undefined : nearest(id, this.#ids.keys());
    return this.draft.error("unknown-step", message, path, { needle, suggestion });
  }

  /** Makes the step at `site` wait for `target`. Across scopes, their containers do the waiting. */
  depend(target: DagStep, { step, path, weighing }: LinkSite): void {
    // A fallback starts because its step failed, which is order enough.
    if (!step || step.standsFor.includes(target)) return;
    (weighing && target.kind === "if" ? step.weighs : step.dependencies).add(target);
    const [needed] = this.route(target, step);
    let waiting = step;
    while (waiting.scope !== needed.scope) waiting = waiting.scope.owner!;
    if (!waiting.needs.has(needed) && !waiting.standsFor.includes(needed)) waiting.needs.set(needed, path);
  }

  /** The groups around `target` that `from` is not in, outermost first, and then `target`. */
  route(target: DagStep, from: DagStep | undefined): DagStep[] {
    const shared = scopesAround(from?.scope ?? this.top);
    const route = [target];
    while (!shared.includes(route[0].scope)) route.unshift(route[0].scope.owner!);
    return route;
  }

  /** The native name of `target`, as `from` must write it. */
  address(target: DagStep, from: DagStep | undefined): string {
    const ids = this.route(target, from).map((step) => this.nodeId(step));
    return (from ? ids : [this.rootId, ...ids]).map((id) => `steps.${id}`).join(".");
  }

  /** Turns every placeholder in a value into its native form. */
  rewrite(value: Json, site: LinkSite): Json {
    return rewriteStrings(value, site.path, (text, path) => this.rewriteText(text, { ...site, path }));
  }

  rewriteText(text: string, site: LinkSite): string {
    try {
      return parseTemplate(text).map((part) =>
        typeof part === "string" ? escapeTemplate(part) : `\${${this.#rename(part, site) ?? "run.slug"}}`
      ).join("");
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      this.draft.error("template", `${error.message}. ${error.advice}`, site.path);
      return "";
    }
  }

  #rename({ name: parts, source }: Placeholder, at: LinkSite): string | undefined {
    const site = { ...at, needle: source };
    const name = parts.length === 1 && typeof parts[0] === "string" ? parts[0].trim() : "";
    const [root, ...rest] = name.split(".");
    const refuse = (reason: string, suggestion?: string): undefined =>
      this.draft.error("placeholder", `Cannot read ${source}: ${reason}`, site.path, {
        needle: source,
        suggestion,
      });

    if (!ROOTS.includes(root) || !rest.length || rest.includes("")) {
      return refuse(
        `write ${FORMS}; or $\${ for a literal \${`,
        ROOTS.includes(root) ? undefined : nearest(root, ROOTS),
      );
    }
    if (root === "loop") {
      const looping = scopesAround(site.step?.scope).some(({ owner }) => owner?.kind === "for_each");
      if (!looping) return refuse('it is not in the "body" of a "for_each"');
      if (rest[0] !== "item" && rest[0] !== "index") return refuse('a loop has "item" and "index"');
    }
    if (root !== "steps") return name;

    const [, id, field, fact] = /^steps\.(.+?)\.(?:outputs\.(.+)|(status|reason))$/.exec(name) ?? [];
    if (!id) return refuse("write ${steps.ID.outputs.NAME}");
    let target = this.find(id, site);
    if (!target) return;
    const fields = field?.split(".") ?? [];
    while (field && target.kind === "parallel") {
      const member: DagStep | undefined = fields.length > 1
        ? target.inner!.steps.get(fields.shift()!)
        : undefined;
      if (!member) {
        const [example] = target.inner!.steps.keys();
        return refuse(
          `a group has no outputs of its own. Name one of its steps, as in \${steps.${example}.outputs.NAME}`,
        );
      }
      target = member;
    }
    if (target.kind === "if" && field && field !== "condition") {
      return refuse('an "if" step has only "condition"');
    }
    this.depend(target, site);
    return `${this.address(target, site.step)}.${fact ?? `outputs.${want(target, fields).join(".")}`}`;
  }
}

function scopesAround(scope: DagScope | undefined): DagScope[] {
  const scopes = [];
  for (; scope; scope = scope.owner?.scope) scopes.push(scope);
  return scopes;
}

/** Notes that an output is read, and gives the way to it. A loop's outputs are those of its last item. */
function want(step: DagStep, fields: string[]): string[] {
  if (step.kind !== "for_each") {
    step.wanted.add(fields[0]);
    return fields;
  }
  const last = [...step.inner!.steps.values()].findLast(({ standsFor }) => !standsFor.length)!;
  if (!LOOP_OUTPUTS.includes(fields[0])) return ["results", "-1", ...want(last, fields)];
  if (fields[0] === "results" && last.kind === "skill") last.wanted.add(fields[2] ?? "result");
  return fields;
}
