import { describeRole } from "../../workflow/installed.ts";
import type { Values } from "../../base/json.ts";
import { renderText, renderValue, toText } from "../../workflow/templates/template.ts";
import { openInterviewStep, openQuestion } from "./interview.ts";
import { commandLine } from "../tasks/launch.ts";
import { aliased } from "../aliases.ts";
import { lookupAt } from "../lookup.ts";
import { modelOf } from "../flow/prepare.ts";
import { listValues } from "../tasks/prompt.ts";
import type { Run } from "../run.ts";
import type { Question } from "../state.ts";

export interface DiscussAction {
  action: "discuss";
  mode: "subagent" | "side";
  step: string;
  section: string;
  skill: string | null;
  agent_type: string;
  model: string;
  claude_model?: string;
  question: Question;
  prompt: string;
  /** The skill, with its arguments, that takes the talk up in another session. */
  side_chat: string;
}

/** A brief for talking one question through away from the lead, whose context the talk would fill. */
export function interviewBrief(
  run: Run,
  step: string,
  section: string,
  mode: DiscussAction["mode"],
): DiscussAction {
  const place = openInterviewStep(run, { step });
  const question = openQuestion(run, step, section);
  const { discuss = {}, context = null } = place.node;
  const { skill = null, interview } = run.entry(step)!;
  const lookup = lookupAt(run, place);
  const { slug } = run.state;
  const record = commandLine(["maestro", "interview-record-batch", "--slug", slug, "--step", step, "--peek"]);
  const background = toText(renderValue(context, lookup));
  const role = aliased(place, "agent", renderText(discuss.agent ?? "discussant", lookup));
  const prompt = [
    describeRole(role, run.world.files),
    "Help a person decide one question. Read what you need, change no file, and do not decide for them.",
    listValues("The question", question as unknown as Values),
    background && `Background:\n${background}`,
    listValues("Decided so far", interview!.answers),
    listValues("Inputs", renderValue(discuss.inputs ?? {}, lookup) as Values),
    "Keep each reply under 120 words.",
    mode === "side"
      ? `When the person confirms an answer, record it with:\n${record} --responses ` +
        `'{"${section}":{"answer":"THEIR ANSWER","discussion":"A SHORT SUMMARY"}}'`
      : "End each reply with one line of JSON: " +
        '{"status": "open" or "ready", "candidate": "the answer so far", "summary": "the reasoning in a sentence"}',
  ].filter(Boolean).join("\n\n");
  return {
    action: "discuss",
    mode,
    step,
    section,
    skill,
    agent_type: role,
    ...modelOf(run, place.scope, discuss.model, lookup),
    question,
    prompt,
    side_chat: `maestro-discuss ${slug} ${step} ${section}`,
  };
}
