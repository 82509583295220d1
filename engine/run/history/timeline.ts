/**
 * The journal told in words.
 *
 * @module
 */

import { truncate } from "../../base/text.ts";
import type { JournalRecord } from "../change.ts";
import type { Trace } from "../events.ts";
import { wasShown } from "../paths.ts";
import type { GateDecision, Reporter } from "../state.ts";
import { describeChannel } from "./channels.ts";

/** One line of a run's log. */
export interface Moment {
  /** The journal record that it comes from. */
  seq: number;
  /** When, in UTC. */
  at: string;
  /** The step's path. */
  step?: string;
  /** What happened. */
  kind: Trace["kind"] | "run" | "decided" | "answered" | "note";
  /** The same, in words. */
  text: string;
  /** The channel of a decision or result. */
  via?: Reporter;
}

/** Tells a journal as a log. */
export function timelineOf(records: readonly JournalRecord[]): Moment[] {
  return records.flatMap((record) => {
    const { seq, at, event, change, trace = [] } = record;
    const cause = describeCause(record);
    const decided = new Set(change?.gates?.map(({ step }) => step));
    const moments: Omit<Moment, "seq" | "at">[] = [
      ...cause ? [cause] : [],
      ...(change?.gates ?? []).map(describeDecision),
      ...(change?.notes ?? []).map(({ text }) => ({ kind: "note" as const, text: `Note: ${text}` })),
      ...trace.flatMap((fact) => {
        // The decision has said that the gate is done.
        if (fact.kind === "finished" && fact.status === "done" && decided.has(fact.step)) return [];
        const step = "step" in fact ? fact.step : undefined;
        const reported = step === event.step && (fact.kind === "finished" || fact.kind === "retried");
        const via = reported && event.type !== "decide" ? event.via as Reporter : undefined;
        const cached = fact.kind === "finished" && change?.steps?.[fact.step]?.cached;
        const source = cached ? " (an earlier result stands)" : via ? ` (${describeChannel(via)})` : "";
        return { step, kind: fact.kind, text: describeFact(fact) + source, via };
      }),
    ];
    return moments.map((moment) => ({ seq, at, ...moment }));
  });
}

/** Maestro knows that a person acted only where it took the answer itself. */
function attributed(verb: string, what: string, via: Reporter, said: string | undefined): string {
  if (via !== "lead") return `a person ${verb} ${what} (${describeChannel(via)})`;
  return `the lead reported ${what}${
    said === undefined ? "" : `, after the person said ${JSON.stringify(said)}`
  }`;
}

function describeDecision(
  { step, option, input, via, input_via, said, shown }: GateDecision,
): Omit<Moment, "seq" | "at"> {
  const files = Object.entries(shown ?? {}).map(([path, hash]) => wasShown(hash) ? path : `no ${path}`);
  const seeing = files.length ? `, seeing ${truncate(files.join(", "), 160)}` : "";
  const giver = input_via ? `; ${attributed("gave", "its text", input_via, said)}` : "";
  return {
    step,
    kind: "decided",
    via,
    text: `${attributed("chose", `"${option}"`, via, said)}${seeing}${giver}${input ? `: ${input}` : ""}`,
  };
}

function describeFact(fact: Trace): string {
  switch (fact.kind) {
    case "entered":
      return fact.visit > 1 ? `started, visit ${fact.visit}` : "started";
    case "retried":
      return `will be tried again: ${fact.reason}`;
    case "finished":
      return fact.reason ? `${fact.status}: ${fact.reason}` : fact.status;
    case "asked":
      return `asks a person. ${fact.reason}`;
    case "routed": {
      const because = {
        route: fact.why ?? (fact.choice ? "no other route matched" : ""),
        option: `"${fact.choice}" was chosen`,
        on_fail: "it failed",
        on_exhausted: fact.why,
      };
      return `→ ${fact.to}${because[fact.by] ? `, because ${because[fact.by]}` : ""}`;
    }
    case "warned":
      return `warning: ${fact.reason}`;
    case "cancelled":
      return "cancelled";
    case "ended":
      return fact.status === "done" ? "The run is done" : `The run failed. ${fact.reason}`;
  }
}

function describeCause({ event, state, change }: JournalRecord): Omit<Moment, "seq" | "at"> | undefined {
  const step = event.step as string | undefined;
  const said = (text: string): Omit<Moment, "seq" | "at"> => ({ step, kind: "run", text });
  switch (event.type) {
    case "init":
      return said(`${event.force ? "Started over" : "Started"} with ${state!.workflow.file}`);
    case "import":
      return said("Imported from the Python Maestro");
    case "fork":
      return said(`Forked from "${event.from}"`);
    case "rewind":
      return said("the run was rewound to here");
    case "rebase":
      return said(
        `Took up the edited workflow${[event.changes ?? []].flat().map((line) => `; ${line}`).join("")}`,
      );
    case "reset":
      return said(event.all ? "Reset to the start" : `Reset ${[event.steps].flat().join(", ")}`);
    case "merge":
      return said(
        event.contested
          ? `two clones had moved this, and "${event.option}" was chosen (${
            describeChannel(event.via as Reporter)
          })`
          : "Merged with another clone's work",
      );
    case "supply":
      return said(`Was given ${[event.names].flat().join(", ")}`);
    case "resume":
      return said("Resumed");
    case "pause":
      return said(event.at ? `Will pause at "${event.at}"` : "Paused");
    case "unpause":
      return said("The pause was lifted");
    case "child-started":
      return said(`item ${event.lane} goes on as run "${event.slug}"`);
    case "worktree":
      return said(`works on branch ${change?.steps?.[step!]?.worktree?.branch}`);
    case "interview": {
      const via = event.via as Reporter;
      const turns = change?.steps?.[step!]?.interview?.turns ?? [];
      const asked = [event.answered].flat();
      const told = turns.filter(({ section }) => asked.includes(section)).map(({ section, source }) =>
        `${section} (${source})`
      );
      const text = attributed("gave", `answers to ${told.join(", ")}`, via, turns.at(-1)?.said);
      return { step, kind: "answered", via, text };
    }
  }
}
