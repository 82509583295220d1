/** The shape of a `*.test.yaml` file. @module */
import type * as v from "valibot";
import {
  anything,
  asTyped,
  closed,
  either,
  flag,
  listOf,
  mapOf,
  matching,
  numberIn,
  oneOf,
  oneOrMore,
  optional,
  required,
  text,
} from "../workflow/schema/schema_parts.ts";
import { isMap } from "../workflow/document/yaml_tags.ts";

const texts = oneOrMore(text);
const count = numberIn("integer", 1, 10_000);

const CONTENT = either(
  isMap,
  closed("a file's content", {
    from: optional(text, "A fixture file or folder, relative to this file."),
    json: optional(anything, "A value to write as JSON."),
  }),
  text,
);

const ANSWER = either(
  isMap,
  closed("an answer", {
    accept: optional(flag, "Accept the proposal."),
    assume: optional(flag, "Take the proposal as an assumption."),
    option: optional(count, "An alternative, counting from 1."),
    answer: optional(text, "The person's own answer."),
    defer: optional(text, "Why the question is put off."),
    discussion: optional(text, "What was discussed."),
  }),
  text,
);

const REPLY = either(
  isMap,
  closed("a reply", {
    outputs: optional(mapOf(anything), "Outputs. Declared ones that are left out are made up."),
    fail: optional(text, "Fail the attempt with this reason."),
    final: optional(flag, "With fail: skip the retries that are left."),
    exit: optional(numberIn("integer", 0, 255), "A script's exit code."),
    stdout: optional(text, "What a script prints."),
    artifact: optional(oneOrMore(CONTENT), "The content of the step's artifact, or of each in order."),
    files: optional(mapOf(CONTENT), "Other files that the step writes. Paths take placeholders."),
    checks: optional(text, "Stand in for the step's checks: pass, or their complaint."),
    takes: optional(numberIn("number", 0, 1e9), "Seconds that pass first, to reach a timeout."),
    real: optional(flag, "Run the built-in instead of standing in for it."),
    option: optional(text, "The option chosen at a gate, or when the engine asks about this step."),
    input: optional(text, "The text that goes with the option."),
    answers: optional(mapOf(ANSWER), "An interview's answers by question: accept, assume, text or a map."),
    raise: optional(texts, "Points that the person raises in an interview."),
    times: optional(count, "How many times in a row this reply is given."),
  }),
  text,
);

const TEXT_FIELDS = {
  contains: optional(texts, "Text that it must hold."),
  lacks: optional(texts, "Text that it must not hold."),
};

const EXPECT = closed("expect", {
  status: optional(oneOf("done", "failed", "waiting"), "How the run ends. By default, done."),
  reason: optional(text, "Text in the reason why the run failed."),
  waiting: optional(texts, "The steps that the run stops at."),
  path: optional(listOf(text), 'The steps that run, in order. "..." stands for any steps.'),
  inside: optional(
    mapOf(listOf(text)),
    "By container, branch or item: the ids of the steps that run directly in it, in order, and abort where it aborts.",
  ),
  reached: optional(texts, "Steps that run."),
  never: optional(texts, "Steps that never run."),
  outputs: optional(mapOf(anything), "Some or all of the run's outputs."),
  steps: optional(
    mapOf(closed("a step's expectation", {
      status: optional(oneOf("done", "failed", "skipped", "pending", "running"), "Its last status."),
      visits: optional(numberIn("integer", 0, 1e9), "How many times it ran."),
      model: optional(text, "The model that it was given."),
      outputs: optional(mapOf(anything), "Some or all of its last outputs."),
    })),
    "Facts about single steps.",
  ),
  prompts: optional(
    mapOf(either(
      isMap,
      closed("a prompt's expectation", {
        ...TEXT_FIELDS,
        visit: optional(count, "Only the prompts of this visit."),
      }),
      texts,
    )),
    "By step: text in a prompt, a question, a script's command or a built-in's arguments.",
  ),
  files: optional(
    mapOf(either(isMap, closed("a file's expectation", TEXT_FIELDS), texts)),
    "By path: text in a file at the end.",
  ),
});

/** What a scenario may give, or the file may give for all of its scenarios. */
const GIVEN = {
  slug: optional(
    matching(/^[a-z0-9][a-z0-9._-]*$/, "a slug such as my-run"),
    "The run's slug. By default, test.",
  ),
  inputs: optional(mapOf(asTyped), "The workflow's inputs."),
  config: optional(mapOf(asTyped), "Stands in for maestro.config.yaml, which is not read."),
  env: optional(mapOf(text), "Stands in for the environment, which is not read."),
  memory: optional(mapOf(text), "Lessons by domain."),
  files: optional(mapOf(CONTENT), "The project's files at the start. Paths may cite ${run.dir}."),
  replies: optional(
    mapOf(either(Array.isArray, listOf(REPLY), REPLY)),
    "By step or pattern: one reply for every time, or a list to give in order.",
  ),
  unanswered: optional(
    oneOf("made-up", "wait"),
    "What agent steps, scripts and interviews with no reply do.",
  ),
};

const SCENARIO = closed("a scenario", {
  name: required(text, "What this scenario shows."),
  inherit: optional(flag, "False: take nothing from the top of the file."),
  ...GIVEN,
  order: optional(
    listOf(text),
    "Steps to answer first, one reply each, to decide a race. By default, the oldest open step.",
  ),
  expect: optional(EXPECT, "What must happen."),
});

export const SCENARIO_FILE = closed("a scenario file", {
  version: optional(numberIn("integer", 1, 1), "The format: always 1."),
  workflow: optional(
    text,
    "A path from this file or from the project, or an id. By default, the file of the same name.",
  ),
  ...GIVEN,
  scenarios: required(listOf(SCENARIO, 1), "The scenarios."),
});

export type WrittenFile = v.InferOutput<typeof SCENARIO_FILE>;
export type WrittenScenario = v.InferOutput<typeof SCENARIO>;
export type WrittenReply = v.InferOutput<typeof REPLY>;
export type WrittenContent = v.InferOutput<typeof CONTENT>;
