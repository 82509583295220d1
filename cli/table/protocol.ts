import {
  type Command,
  type Flag,
  type Handler,
  JSON_OUTPUT,
  SERVING,
  SLUG,
  STEP,
  TOKEN,
} from "../../engine/runtime/command.ts";
import { status } from "../commands/status.ts";
import * as steps from "../commands/steps.ts";

const PEEK: Flag = { type: "boolean", help: "Claim and run nothing, and show claimed workers again" };
const TELEMETRY: Flag = { type: "text", value: "JSON", help: "Model and token use, for reports" };
const RAISE: Flag = { type: "text", multiple: true, help: "A point that the person brought up" };

/** The per-step verbs are bundled with the entry point: each further file costs start-up time. */
function ready(handler: Handler): Command["load"] {
  return () => Promise.resolve(handler);
}

/** What a lead calls, and so every verb that serves an action. */
export const PROTOCOL_COMMANDS: Command[] = [
  {
    name: "init",
    group: "Run",
    summary: "Start a run, or resume one",
    details:
      "Resuming ignores new inputs, reissues claimed work under new tokens and checks that proof is still there.\n" +
      "In a terminal, bare init offers installation and asks for the rest.",
    flags: {
      slug: { ...SLUG, help: "A name for the run" },
      workflow: { type: "string", value: "FILE|ID", help: "What to run; optional when resuming" },
      input: { type: "text", value: "NAME=VALUE", multiple: true, help: "An input of the workflow" },
      force: { type: "boolean", help: "Start over under this slug. The old history stays in the journal" },
    },
    example: 'maestro init --slug dark-mode --workflow quick-change --input change="Add a dark theme"',
    safe: true,
    load: async () => (await import("../commands/init.ts")).init,
  },
  {
    name: "next",
    group: "Run",
    summary: "Serve the next action",
    flags: { ...SERVING, peek: PEEK },
    example: "maestro next --slug dark-mode",
    safe: true,
    load: ready(steps.next),
  },
  {
    name: "wait",
    group: "Run",
    summary: "Block until the run moves, then serve the next action",
    details:
      "Use it while a person answers in the page or a terminal, or while a retry backs off. It holds no lock.",
    flags: {
      ...SERVING,
      timeout: { type: "number", value: "SECONDS", help: "Give up and serve what is due (100)" },
    },
    example: "maestro wait --slug dark-mode",
    safe: true,
    load: async () => (await import("../commands/control.ts")).wait,
  },
  {
    name: "complete",
    group: "Report",
    summary: "Report a step's result",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      outputs: {
        type: "text",
        value: "JSON",
        help: "An agent's outputs: an object, or a reply that ends with one",
      },
      output: { type: "text", value: "NAME=VALUE", multiple: true, help: "One output, with no JSON" },
      unchanged: { type: "boolean", help: "Vouch for an artifact that needed no change" },
      "exit-code": { type: "number", help: "A script's exit code" },
      stdout: { type: "text", help: "A script's output" },
      telemetry: TELEMETRY,
      check: { type: "boolean", help: "Only say whether the result would pass" },
    },
    example: "maestro complete --slug dark-mode --step review --output verdict=pass",
    safe: true,
    load: ready(steps.complete),
  },
  {
    name: "complete-batch",
    group: "Report",
    summary: "Report a whole wave",
    details:
      "Each result stands alone. If any is refused the exit code is 4, and the next action is still printed.",
    flags: {
      ...SERVING,
      results: {
        type: "text",
        value: "JSON",
        required: true,
        help: "A list of {step, token?, outputs, telemetry?} or {step, token?, fail}",
      },
    },
    example: `maestro complete-batch --results '[{"step":"a","outputs":{}},{"step":"b","fail":"No access"}]'`,
    safe: true,
    load: ready(steps.completeBatch),
  },
  {
    name: "fail",
    group: "Report",
    summary: "Report that an attempt failed",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      reason: { type: "text", required: true, help: "What went wrong; a retry is told" },
      telemetry: TELEMETRY,
    },
    example: 'maestro fail --slug dark-mode --step review --reason "The worker gave no result"',
    safe: true,
    load: ready(steps.fail),
  },
  {
    name: "gate-record",
    group: "Report",
    summary: "Relay a person's choice at a gate",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      option: { type: "string", value: "ID", required: true, help: "The option that they chose" },
      input: { type: "text", help: "Their text, for an option that collects some" },
    },
    example: 'maestro gate-record --slug dark-mode --step approve --option revise --input "Too dim"',
    safe: true,
    load: ready(steps.gateRecord),
  },
  {
    name: "gate-input-record",
    group: "Report",
    summary: "Relay the text that a chosen option asked for",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      input: { type: "text", required: true, help: "Their words" },
    },
    example: 'maestro gate-input-record --slug dark-mode --step approve --input "Too dim"',
    safe: true,
    load: ready(steps.gateInputRecord),
  },
  {
    name: "interview-record",
    group: "Report",
    summary: "Relay the answer to the current interview question",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      section: { type: "string", value: "ID", required: true, help: "The question" },
      accept: { type: "boolean", help: "They accepted the proposal" },
      option: { type: "number", help: "They chose this alternative, counting from 1" },
      answer: { type: "text", help: "They gave their own answer" },
      assume: { type: "boolean", help: "They said to go on with the proposal as an assumption" },
      defer: { type: "text", help: "They put it off, for this reason" },
      discussion: { type: "text", help: "A summary of how they got there" },
      raise: RAISE,
      peek: PEEK,
    },
    example: "maestro interview-record --slug dark-mode --step ask --section storage --accept",
    safe: true,
    load: ready(steps.interviewRecord),
  },
  {
    name: "interview-record-batch",
    group: "Report",
    summary: "Relay several interview answers, all or none",
    flags: {
      ...SERVING,
      step: STEP,
      token: TOKEN,
      responses: {
        type: "text",
        value: "JSON",
        required: true,
        help: "By question id, one of accept, option, answer, assume or defer, and any discussion",
      },
      raise: RAISE,
      peek: PEEK,
    },
    example: `maestro interview-record-batch --step ask --responses '{"storage":{"accept":true}}'`,
    safe: true,
    load: ready(steps.interviewRecordBatch),
  },
  {
    name: "exec",
    group: "Report",
    summary: "Run a served script, record its result and print the next action",
    details: 'Use the "command" of a run_script action as it is: any other argv is refused.',
    arguments: "-- ARGV...",
    flags: { ...SERVING, step: STEP, token: TOKEN },
    example: "maestro exec --slug login --step test --token t4k2a -- npm test",
    load: async () => (await import("../commands/exec.ts")).exec,
  },
  {
    name: "status",
    group: "Inspect",
    summary: "Show where a run stands",
    flags: { slug: SLUG, json: { ...JSON_OUTPUT, help: "Print the whole state" } },
    example: "maestro status --slug dark-mode",
    safe: true,
    load: ready(status),
  },
  {
    name: "interview-brief",
    group: "Inspect",
    summary: "Brief a discussant on one interview question",
    flags: {
      slug: SLUG,
      step: STEP,
      section: { type: "string", value: "ID", required: true, help: "The question" },
      mode: {
        type: "string",
        choices: ["subagent", "side"],
        help: "For a subagent (default) or a side chat",
      },
    },
    example: "maestro interview-brief --slug dark-mode --step ask --section storage",
    safe: true,
    load: async () => (await import("../commands/control.ts")).interviewBrief,
  },
  {
    name: "note",
    group: "Report",
    summary: "Add a note to the ledger",
    flags: {
      slug: SLUG,
      text: { type: "text", required: true, help: "The note" },
      step: { ...STEP, required: false, help: "The step that it is about, if not the active ones" },
    },
    example: 'maestro note --slug dark-mode --text "Design asked for a higher contrast"',
    safe: true,
    load: async () => (await import("../commands/control.ts")).note,
  },
  {
    name: "reset",
    group: "History",
    summary: "Do steps again, or start the run over",
    details:
      "It revives a run that has failed or finished, and takes up any edit of the workflow. No file is removed.",
    flags: {
      ...SERVING,
      step: { ...STEP, required: false, multiple: true, help: "A step that the run has reached" },
      cascade: { type: "boolean", help: "Also clear every step that it can reach" },
      all: { type: "boolean", help: "Start over with the same inputs" },
    },
    example: "maestro reset --slug dark-mode --step implement",
    load: async () => (await import("../commands/reset.ts")).reset,
  },
  {
    name: "rebase",
    group: "History",
    summary: "Take up an edit of the workflow, and serve the next action",
    details: "A finished step whose work changed is done again. Other finished work stands.",
    flags: {
      ...SERVING,
      "dry-run": { type: "boolean", help: "Only show what the edit means for this run" },
      workflow: { type: "string", value: "FILE|ID", help: "Where the workflow is now, if it was moved" },
      keep: { type: "boolean", help: "Let the results of changed steps stand too" },
    },
    example: "maestro rebase --slug dark-mode --dry-run",
    load: async () => (await import("../commands/reset.ts")).rebase,
  },
];
