import { type Json, tryParseJson, type Values } from "../../../base/json.ts";
import { findSkill, listSkills } from "../../skills.ts";
import type { SkillInfo, Sources } from "../../sources.ts";
import { nearest } from "../../../base/suggest.ts";
import { lonePlaceholder, parseTemplate } from "../../templates/template.ts";
import { oneOrMany, writeCondition } from "../conditions.ts";
import { type Guard, readGuard } from "./guard.ts";
import type { Links } from "./links.ts";
import { chainBody, fallbackPath, linkFallback, reportCycles, skippableSteps } from "./order.ts";
import type { DagScope, DagStep } from "./steps.ts";

type Fields = Record<string, Json | undefined>;

/** What a step says, with its placeholders in native form. */
interface Resolved {
  inputs?: Json;
  over?: Json;
  guard?: Guard;
  skill?: SkillInfo;
}

/** Turns steps into native nodes. Every step is resolved first, since each affects how others are written. */
export class DagNodeWriter {
  readonly #resolved = new Map<DagStep, Resolved>();
  readonly #skills = new Map<string, SkillInfo | undefined>();
  readonly #skippable: Set<DagStep>;

  constructor(readonly links: Links, readonly sources: Sources) {
    const { draft, steps } = links;
    for (const step of steps) linkFallback(draft, step);
    for (const step of steps) this.#resolved.set(step, this.#resolve(step));
    for (const step of steps) if (step.kind === "for_each") chainBody(draft, step.inner!);
    reportCycles(draft, steps);
    this.#skippable = skippableSteps(steps);
  }

  #resolve(step: DagStep): Resolved {
    const { links } = this;
    const { depends_on, inputs, for_each, skill } = step.fields;
    depends_on?.forEach((id, index) => {
      const site = { step, path: [...step.path, "depends_on", index], needle: id };
      const target = links.find(id, site);
      if (target) links.depend(target, site);
    });
    return {
      inputs: inputs && links.rewrite(inputs, { step, path: [...step.path, "inputs"] }),
      over: for_each && links.rewrite(literalList(for_each), { step, path: [...step.path, "for_each"] }),
      guard: step.fields.if === undefined ? undefined : readGuard(links, step),
      skill: skill === undefined ? undefined : this.#findSkill(skill, step),
    };
  }

  #findSkill(name: string, step: DagStep): SkillInfo | undefined {
    if (!this.#skills.has(name)) this.#skills.set(name, findSkill(name, this.sources));
    return this.#skills.get(name) ?? this.links.draft.error(
      "unknown-skill",
      `Cannot find skill "${name}": add it as .agents/skills/${name}/SKILL.md`,
      [...step.path, "skill"],
      { suggestion: nearest(name, listSkills(this.sources).map((skill) => skill.name)) },
    );
  }

  /** The nodes of a scope: as a dag's, with `needs`, or else to be run in the order given. */
  nodesOf(scope: DagScope, asDag = true): Values[] {
    return [...scope.steps.values()].flatMap((step) => this.#nodesFor(step, asDag));
  }

  #nodesFor(step: DagStep, asDag: boolean): Values[] {
    const { links, links: { draft } } = this;
    const { path, fields, onError, fallback } = step;
    const id = links.nodeId(step);
    const { steps, ...work } = this.#workOf(step);
    const when = oneOrMany(this.#conditionsOf(step));
    const needs = [...step.needs.keys()].map((need) => links.nodeId(need));
    const before: Values[] = [];
    const prepare = (key: "for_each" | "if", more: Fields): string => {
      const helper = draft.newId(`${id}-${key === "if" ? "holds" : "items"}`);
      const start = { id: helper, type: "builtin", needs: asDag ? [...needs] : [], when, call: "set" };
      before.push(draft.part([...path, key], { ...start, ...more, on_fail: "abort" }));
      needs.push(helper);
      // It would run at once, not when the fallback is called for.
      if (step.standsFor.length) {
        draft.error("on-error", `In a fallback, "${key}" must be one input or output`, [...path, key]);
      }
      return helper;
    };
    if (typeof work.over === "string" && !lonePlaceholder(parseTemplate(work.over))) {
      // As `over`, such text would be a glob. Behind a lone placeholder it is a list.
      work.over = `\${steps.${prepare("for_each", { with: { text: work.over } })}.outputs.text}`;
    }
    const { guard } = this.#resolved.get(step)!;
    if (step.kind === "if" && guard!.subject.includes("${env.")) {
      // An unset variable would fail a step that is given it, but is simply false in a condition.
      const helper = prepare("if", { when: writeCondition(guard!.subject, guard!.literals, guard!.negated) });
      work.with = { value: `\${steps.${helper}.status}`, in: ["done"] };
    }
    const node = draft.part(path, {
      id,
      label: fields.name ?? fields.description?.trim(),
      type: work.type,
      needs: asDag ? needs : [],
      when,
      ...work,
      timeout: fields.timeout_seconds,
      ...onError.kind === "retry" && { retries: onError.count, backoff: onError.seconds || undefined },
      on_fail: fallback ? links.nodeId(fallback) : onError.kind === "continue" ? "continue" : "abort",
      steps,
    }, {
      needs: ["depends_on"],
      when: ["if"],
      with: ["if"],
      stdin: ["inputs"],
      over: ["for_each"],
      timeout: ["timeout_seconds"],
      retries: ["on_error"],
      backoff: ["on_error"],
      on_fail: fallbackPath(step).slice(-1),
    });
    // A script always gets an object to parse.
    if (work.stdin) node.stdin = work.stdin;
    if (work.over) node.over = work.over;
    return [...before, node];
  }

  #workOf(step: DagStep): Fields {
    const { inputs, over, guard, skill } = this.#resolved.get(step)!;
    switch (step.kind) {
      case "skill":
        if (skill!.entryScript || skill!.scriptFault) {
          return { type: "script", skill: step.fields.skill, stdin: inputs ?? {} };
        }
        return {
          instruction: `Carry out the skill ${step.fields.skill}${inputs ? " on the inputs given" : ""}.`,
          skill: step.fields.skill,
          inputs,
          outputs: Object.fromEntries(wantedOf(step).map((name) => [name, "any"])),
          retries: 0,
        };
      case "workflow":
        return { type: "subworkflow", workflow: step.fields.workflow, inputs };
      case "parallel":
        return { type: "dag", steps: this.nodesOf(step.inner!) };
      case "for_each":
        return { type: "map", over, concurrency: 1, steps: this.#bodyOf(step) };
      case "if":
        return {
          type: "builtin",
          call: "compare",
          with: { value: guard!.subject, [guard!.negated ? "not_in" : "in"]: guard!.literals },
        };
    }
  }

  /** Only in a dag does a fallback's result stand for another step's, so a body with one becomes a dag. */
  #bodyOf(loop: DagStep): Values[] {
    const { draft } = this.links;
    const body = loop.inner!;
    if (![...body.steps.values()].some(({ fallback }) => fallback)) return this.nodesOf(body, false);
    const dag = { id: draft.newId("body"), type: "dag", on_fail: "abort", steps: this.nodesOf(body) };
    return [draft.part([...loop.path, "body"], dag)];
  }

  /** A native dag runs a step whose needs were skipped. This dialect does not, so each is looked at. */
  #conditionsOf(step: DagStep): string[] {
    const conditions = new Set<string>();
    for (const other of [...step.dependencies, ...step.weighs]) {
      const address = this.links.address(other, step);
      if (other.kind === "if" && !step.weighs.has(other)) conditions.add(`\${${address}.outputs.condition}`);
      else if (this.#skippable.has(other)) conditions.add(`\${${address}.status} in [done, failed]`);
    }
    const { guard } = this.#resolved.get(step)!;
    if (guard && step.kind !== "if") {
      conditions.add(writeCondition(guard.subject, guard.literals, guard.negated));
    }
    return [...conditions];
  }
}

/** A `for_each` with no placeholder is a list already: JSON, or items between commas. */
function literalList(value: string | Json[]): Json {
  if (typeof value !== "string") return value;
  if (value.includes("${")) return value.trim();
  const parsed = tryParseJson(value);
  return Array.isArray(parsed) ? parsed : value.split(",").map((item) => item.trim()).filter(Boolean);
}

/** What an agent must report: all that is read of it, or of a step that it may stand for. */
function wantedOf(step: DagStep): string[] {
  const steps = new Set([step]);
  for (const { standsFor } of steps) for (const other of standsFor) steps.add(other);
  return [...new Set([...steps].flatMap(({ wanted }) => [...wanted]))];
}
