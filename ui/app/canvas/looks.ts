import { Blocks, Bot, Cog, Columns3, Hand, type LucideIcon } from "lucide-react";
import { MessagesSquare, Network, Repeat2, SquareTerminal } from "lucide-react";
import { own, type Values } from "../../../engine/base/json.ts";
import type { Node } from "../../../engine/workflow/plan.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { asList, asMaps } from "../../diagram/diagram.ts";
import { holdsSteps, typeOf, valueAt } from "../../diagram/levels.ts";
import { spellCommand } from "../../edit/command_line.ts";
import { count } from "../parts/words.ts";

export type Tone = "grey" | "accent" | "green" | "amber" | "red" | "blue" | "teal" | "pink";

export interface TypeLook {
  name: string;
  purpose: string;
  icon: LucideIcon;
  tone: Tone;
}

export const TYPES: Record<Node["type"], TypeLook> = {
  agent: { name: "Agent", purpose: "A model does the work", icon: Bot, tone: "accent" },
  script: { name: "Script", purpose: "Run a command", icon: SquareTerminal, tone: "teal" },
  builtin: { name: "Built-in", purpose: "A step inside the engine", icon: Cog, tone: "teal" },
  gate: { name: "Gate", purpose: "A person decides", icon: Hand, tone: "amber" },
  interview: { name: "Interview", purpose: "A person answers questions", icon: MessagesSquare, tone: "pink" },
  parallel: { name: "Parallel", purpose: "Branches side by side", icon: Columns3, tone: "blue" },
  map: { name: "Map", purpose: "The same steps for each item", icon: Repeat2, tone: "blue" },
  dag: { name: "DAG", purpose: "Steps ordered by what they need", icon: Network, tone: "blue" },
  subworkflow: { name: "Subworkflow", purpose: "Call another workflow", icon: Blocks, tone: "blue" },
};

/** In the order of the palette. */
export const TYPE_NAMES = Object.keys(TYPES) as Node["type"][];

export function lookOf(step: Values): TypeLook {
  return own(TYPES, typeOf(step)) ?? { ...TYPES.agent, name: typeOf(step), tone: "grey" };
}

export function opens(step: Values | undefined): boolean {
  return step !== undefined && (step.type === "subworkflow" || holdsSteps(step));
}

const GISTS: Record<Node["type"], (step: Values) => string> = {
  agent: ({ instruction }) => toText(instruction),
  script: ({ skill, command, setup, run }) =>
    toText(skill ?? command ?? setup) || spellCommand(asList(run).map(toText)),
  builtin: ({ call }) => toText(call),
  gate: ({ prompt }) => toText(prompt).replaceAll("**", ""),
  interview: ({ sections }) =>
    sections ? count(asList(sections).length, "question") : "Questions from an earlier step",
  subworkflow: ({ workflow }) => toText(workflow).replace(/^.*\//, ""),
  parallel: ({ branches }) => asMaps(branches).map(({ id }) => toText(id)).join(" · "),
  map: ({ over }) => `Each of ${Array.isArray(over) ? count(over.length, "item") : toText(over)}`,
  dag: (step) => count(asList(step.steps ?? valueAt(step, ["body", "nodes"])).length, "step"),
};

/** The line under a card's title. */
export function gistOf(step: Values): string {
  return (own(GISTS, typeOf(step)) ?? GISTS.agent)(step);
}
