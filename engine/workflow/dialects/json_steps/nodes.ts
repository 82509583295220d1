import type { Json, Values } from "../../../base/json.ts";
import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import { escapeTemplate } from "../../templates/template.ts";
import { writeCondition } from "../conditions.ts";
import type { Draft } from "../draft.ts";
import { type Exit, Flow } from "./flow.ts";
import { ItemSources, type MapItems } from "./items.ts";
import { Reads } from "./reads.ts";
import type { FieldsOf } from "./schema.ts";
import type { PlaceholderScope, Readable } from "./scope.ts";
import { allJsonSteps, type JsonStep } from "./steps.ts";
import { agentFields, capabilityFields, type NodeFields, sandboxFields } from "./tasks.ts";

const RENAMES: Record<string, DocumentPath> = {
  id: ["name"],
  instruction: ["prompt"],
  artifact: ["out"],
  checks: ["check"],
  cache: ["reads"],
  with: [],
  prompt: ["title"],
  show: ["summary_from"],
  show_if_present: ["summary_from"],
  options: ["allow"],
  routes: ["cases"],
  steps: ["do"],
};

const MAP_FIELDS = new Map(
  Object.entries({ outputs: "results", results: "results", failures: "failures", count: "count" }),
);

/** Built-ins launch nothing and run one by one, but the results of those that are open share one write to disk. */
const BUILTINS_AT_ONCE = 256;

/** Turns steps into native nodes, in file order. */
export class JsonNodeWriter {
  /** For each gate choice that ends the run: the routes to it, and the first gate to offer it. */
  readonly stops = new Map<string, { exits: Exit[]; gate: JsonStep }>();
  readonly mapIds: string[] = [];
  readonly #ids = new Map<JsonStep, string>();
  readonly #reads = new Reads();
  readonly #items = new ItemSources();
  /** The first node of each step outside a map that has been written, by the step's name. */
  readonly #entries = new Map<string, string>();
  readonly #revising: JsonStep<FieldsOf<"gate">>[];

  /** `phaseIds` gives the native id of each phase. */
  constructor(readonly draft: Draft, steps: JsonStep[], readonly phaseIds: Map<string, string>) {
    const all = allJsonSteps(steps);
    for (const step of all) if (step.fields.name) this.#ids.set(step, draft.newId(step.fields.name));
    const top = new Set(steps);
    for (const step of all) {
      const { fields, phase } = step;
      const role = fields.type === "capability" ? fields.call.replaceAll("_", "-") : fields.type;
      if (!fields.name) {
        this.#ids.set(step, draft.newId(top.has(step) && phase ? phaseIds.get(phase)! : role));
      }
    }
    this.#revising = all.filter((step): step is JsonStep<FieldsOf<"gate">> =>
      step.fields.type === "gate" && Boolean(step.fields.revise_to)
    );
  }

  /** A gate's feedback is the one thing that an earlier step may read. */
  declareFeedback(scope: PlaceholderScope): void {
    for (const gate of this.#revising) this.#declare(gate, scope, ["choice", "feedback"]);
  }

  write(steps: JsonStep[], flow: Flow, scope: PlaceholderScope): void {
    for (const step of steps) {
      const first = flow.nodes.length;
      this.#writeStep(step, flow, scope);
      if (step.fields.name && !scope.item) this.#entries.set(step.fields.name, String(flow.nodes[first].id));
    }
  }

  /** A node that stands for `step`, or, under another `id`, helps it. */
  node(step: JsonStep, fields: NodeFields, id = this.#ids.get(step)!): Values {
    const phase = step.phase === undefined ? undefined : this.phaseIds.get(step.phase);
    return this.draft.part(step.path, { id, type: fields.type, phase, ...fields }, RENAMES);
  }

  #writeStep(step: JsonStep, flow: Flow, scope: PlaceholderScope): void {
    const { fields, path } = step;
    const feedback = this.#revising.filter((gate) =>
      gate.fields.revise_to === (scope.item ? scope.item.map : fields.name)
    )
      .map((gate) => `\${steps.${this.#ids.get(gate)}.outputs.feedback}`);
    const site = { scope, path, reads: this.#reads, feedback };
    switch (fields.type) {
      case "agent":
      case "sandbox": {
        flow.add(
          this.node(step, fields.type === "agent" ? agentFields(fields, site) : sandboxFields(fields, site)),
        );
        const names = Object.keys(fields.outputs ?? {});
        const lists = names.filter((name) => fields.outputs![name] === "list");
        return this.#declare(step, scope, names, { lists });
      }
      case "capability":
        flow.add(this.node(step, capabilityFields(fields, site)));
        return this.#declare(step, scope, ["id", "change"]);
      case "gate":
        return this.#writeGate(step, fields, flow, scope);
      case "map":
        return this.#writeMap(step, fields, flow, scope);
      case "switch":
        return this.#writeSwitch(step, fields, flow, scope);
    }
  }

  #declare(step: JsonStep, scope: PlaceholderScope, outputs: string[], more?: Partial<Readable>): void {
    const { name } = step.fields;
    const fields = new Map(outputs.map((output) => [output, output]));
    if (name) scope.declare(name, { id: this.#ids.get(step)!, fields, ...more }, [...step.path, "name"]);
  }

  #writeGate(step: JsonStep, fields: FieldsOf<"gate">, flow: Flow, scope: PlaceholderScope): void {
    const { path } = step;
    const exits: Exit[] = [];
    const options = fields.allow!.map((choice, index) => {
      const label = choice.replace(/^./u, (first) => first.toUpperCase());
      const option = this.draft.part([...path, "allow", index], { id: choice, label });
      const exit: Exit = (target) => option.to = target;
      if (choice === "approve") exits.push(exit);
      else if (choice === "revise" && fields.revise_to) {
        Object.assign(option, this.#revision(fields.revise_to, path));
      } else if (this.stops.has(choice)) this.stops.get(choice)!.exits.push(exit);
      else this.stops.set(choice, { exits: [exit], gate: step });
      return option;
    });
    const title = scope.text(fields.title, [...path, "title"]);
    const { value, ...shown } = this.#summaryOf(fields.summary_from ?? "", [...path, "summary_from"], scope);
    const prompt = value ? `${title}\n\n${value}` : title;
    flow.add(this.node(step, { type: "gate", prompt, ...shown, options }), exits);
    if (!fields.revise_to) this.#declare(step, scope, ["choice"]);
  }

  /** A lone reference goes into the question. It may name files too, and a map's stands for those that it wrote. */
  #summaryOf(
    text: string,
    path: DocumentPath,
    scope: PlaceholderScope,
  ): { value?: string; show?: Json; show_if_present?: string } {
    const pieces = scope.patternPieces(text, path);
    const show = scope.glob(pieces) || undefined;
    if (pieces.length !== 1 || typeof pieces[0] === "string") return { show };
    const id = /^steps\.([^.]+)\.outputs\.results$/.exec(pieces[0].name)?.[1] ?? "";
    return {
      value: show,
      ...this.mapIds.includes(id) ? { show: this.#items.filesOf(id) } : { show_if_present: show },
    };
  }

  #revision(name: string, gate: DocumentPath): Values {
    const to = this.#entries.get(name) ?? this.draft.error(
      "unknown-step",
      `Cannot go back to "${name}": no earlier step outside a map has that "name"`,
      [...gate, "revise_to"],
      { suggestion: nearest(name, this.#entries.keys()) },
    );
    return { to: to ?? "end", input: "feedback" };
  }

  #writeMap(step: JsonStep, fields: FieldsOf<"map">, flow: Flow, outer: PlaceholderScope): void {
    const id = this.#ids.get(step)!;
    const items = this.#items.of(fields.over, [...step.path, "over"], outer);
    const over = this.#overOf(step, items, flow);
    const variable = fields.as!;
    const as = /^(?!item$|index$)[a-z][a-z0-9_]*$/.test(variable) ? variable : undefined;
    const item = { variable, name: `loop.${as ?? "item"}`, isFile: items.isFile, map: fields.name };
    const body = new Flow();
    this.#reads.inMap(() => {
      this.write(step.blocks[0], body, outer.within(item));
      const written = body.nodes.flatMap(({ artifact }) => typeof artifact === "string" ? [artifact] : []);
      this.#items.wrote(id, item.name, written);
      return written;
    });
    const launchesNothing = body.nodes.every(({ type }) => type === "builtin");
    const concurrency = fields.concurrency || (launchesNothing ? BUILTINS_AT_ONCE : undefined);
    const node = this.node(step, {
      type: "map",
      over: "",
      as,
      concurrency,
      on_item_fail: "continue",
      on_fail: "abort",
      steps: body.asBody(),
    });
    // Set apart, because an empty list is a value too.
    node.over = over;
    flow.add(node);
    this.mapIds.push(id);
    this.#declare(step, outer, [], { fields: MAP_FIELDS, lists: ["outputs", "results", "failures"] });
  }

  #overOf(step: JsonStep, items: MapItems, flow: Flow): Json {
    if ("over" in items) return items.over;
    const id = this.draft.newId(`${this.#ids.get(step)}-items`);
    flow.add(this.node(step, { type: "builtin", call: "expand", with: items.expand, on_fail: "abort" }, id));
    return `\${steps.${id}.outputs.items}`;
  }

  #writeSwitch(step: JsonStep, fields: FieldsOf<"switch">, flow: Flow, scope: PlaceholderScope): void {
    const value = scope.text(fields.on, [...step.path, "on"]);
    const subject = `\${steps.${this.#ids.get(step)}.outputs.value}`;
    const routes = Object.keys(fields.cases).map((key): Values => {
      const path = [...step.path, "cases", key];
      if ((key.includes('"') && key.includes("'")) || escapeTemplate(key) !== key) {
        this.draft.error("switch", 'A case cannot hold "${", or both kinds of quote', path, { atKey: true });
      }
      return this.draft.part(path, { when: writeCondition(subject, [key]) });
    });
    // Without a default, a value that no case matches fails the item or the run.
    routes.push({ to: "abort" });
    flow.add(
      this.node(step, { type: "builtin", call: "set", with: { value }, on_fail: "abort", routes }),
      [],
    );
    const exits = step.blocks.flatMap((block, index) => {
      flow.exits = [(target) => routes[index].to = target];
      this.write(block, flow, scope);
      return flow.exits;
    });
    flow.exits = exits;
    this.#declare(step, scope, ["value"]);
  }
}
