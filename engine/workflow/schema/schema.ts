/** The native language's shape: the one source of its types, its validation and its JSON Schema. @module */
import { type Node, type NoneLeft, type StepKey } from "../plan.ts";
import * as v from "valibot";
import { isValues, own } from "../../base/json.ts";
import {
  anything,
  asTyped,
  choosing,
  closed,
  either,
  expanding,
  type Fields,
  filePath,
  flag,
  hinting,
  listOf,
  mapOf,
  matching,
  numberIn,
  oneOf,
  oneOrMore,
  optional,
  required,
  text,
} from "./schema_parts.ts";

export const NODE_TYPES = [
  "agent",
  "script",
  "builtin",
  "gate",
  "interview",
  "subworkflow",
  "parallel",
  "map",
  "dag",
] as const;

const YEAR_IN_SECONDS = 31_536_000;

/** For slips that older workflows may hold and that harm nothing when ignored. */
const WARN = { level: "warning" } as const;

const id = matching(
  /^(?!(?:end|abort)$)[a-z0-9][a-z0-9_-]*$/,
  'lower-case letters, digits, "_" and "-", and neither "end" nor "abort"',
  { code: "bad-id" },
);
const maxVisits = either(
  (input) => typeof input === "string" && input.includes("${"),
  matching(/\$\{/, "a placeholder"),
  numberIn("integer", 1, 1e9, { code: "bad-max-visits" }),
);
const values = mapOf(anything);
const inputs = mapOf(asTyped);
const path = hinting(filePath, { code: "artifact-not-string" });
const conditions = oneOrMore(hinting(text, { code: "bad-condition" }));
const laneFailure = oneOf("fail_all", "continue", "ask");
const caption = hinting(text, WARN);
const isolate = hinting(oneOf("worktree", "none"), WARN);

const blankAsNone = (input: unknown): unknown => input === "" ? [] : input;

/** One of {@link NODE_SCHEMAS}, chosen by `type`. */
export const NODE: v.GenericSchema<unknown, unknown> = choosing((input) => {
  const type = isValues(input) ? input.type ?? "agent" : "agent";
  return (typeof type === "string" && own<v.GenericSchema>(NODE_SCHEMAS, type)) || UNKNOWN_NODE;
});
const steps = listOf(NODE, 1);

const COMMON = {
  id: required(id, "The step's name in routes, placeholders and paths.", { code: "bad-id" }),
  type: optional(oneOf(...NODE_TYPES), "What kind of step this is. Default: agent."),
  label: optional(caption, "The name shown to people."),
  phase: optional(text, "The id of one of the workflow's phases."),
  when: optional(conditions, "A condition, or a list that must all hold. If not, the step is skipped.", true),
  needs: optional(oneOrMore(text), "In a dag: the steps that must finish first."),
  if_succeeded: optional(
    oneOf("any", "all"),
    "In a dag: skip the step unless any, or all, of its needs succeeded.",
  ),
  next: optional(text, "The step that follows, end or abort. Default: end.", true),
  routes: optional(
    listOf(
      closed("a route", {
        when: optional(
          expanding(conditions, blankAsNone),
          "A condition, or a list that must all hold. The last route has none.",
        ),
        to: required(text, "A step, end or abort."),
      }, WARN),
      1,
    ),
    "Where to go next: the first route whose condition holds.",
    true,
  ),
  max_visits: optional(maxVisits, "How often the step may be entered. Default: 10."),
  on_exhausted: optional(text, "Past max_visits: a step, abort or ask. Default: ask."),
  ui: optional(anything, "The builder's notes, such as a position. The engine ignores them."),
};

const WORKING = {
  ...COMMON,
  retries: optional(numberIn("integer", 0, 1000), "Further attempts. Default: 1 for agents, else 0."),
  backoff: optional(numberIn("number", 0, YEAR_IN_SECONDS), "Seconds to wait before each retry."),
  timeout: optional(
    numberIn("number", 0, YEAR_IN_SECONDS),
    "Seconds that one attempt may take. Default: 300 for scripts, else no limit.",
  ),
  on_fail: optional(text, "When it fails: a step, ask, continue, abort or abort-run. Default: ask."),
};

const outputType = either(
  Array.isArray,
  listOf(anything, 1),
  hinting(oneOf("string", "number", "boolean", "list", "object", "any", "scalar"), {
    ...WARN,
    instead: "scalar",
  }),
);

const output = either(
  isValues,
  closed("an output", {
    type: optional(outputType, "Default: scalar."),
    secret: optional(flag, "Keep it out of the shared ledger."),
  }),
  outputType,
);

const argv = listOf(text, 1, { expected: 'a list such as [npm, test] or [sh, -c, "a | b"]' });

const PROCESS = {
  cwd: optional(text, "The folder to run in. Default: the project's root, or the step's worktree."),
  env: optional(mapOf(text), "Environment variables to add."),
  stdin: optional(anything, "Sent to the program: text as it is, anything else as JSON."),
  sandbox: optional(flag, "Run with no network, no secrets and no writes outside the project."),
};

const check = either(
  (input) => isValues(input) && "run" in input,
  closed("a command check", {
    run: required(argv, "The program and its arguments. A non-zero exit fails the attempt."),
    ...PROCESS,
    timeout: optional(numberIn("number", 0.001, YEAR_IN_SECONDS), "Seconds that it may take. Default: 300."),
  }),
  mapOf(expanding(values, (input) => input ?? {})),
);

const TASK = {
  ...WORKING,
  outputs: optional(
    either(isValues, mapOf(output), oneOrMore(text)),
    "The fields that it must report: names, or names with a type or a list of allowed values.",
  ),
  artifact: optional(
    expanding(oneOrMore(path), blankAsNone),
    "Files that must exist, and not be blank, when it completes.",
  ),
  checks: optional(
    listOf(check),
    "Checks to run on completion, each as NAME: {arguments} or run: [COMMAND]. A complaint fails the attempt.",
  ),
  cache: optional(
    closed("a cache", {
      reads: optional(oneOrMore(text), "Files, folders or globs that it depends on."),
      writes: optional(oneOrMore(text), "Files besides its artifacts that must be as it left them."),
    }),
    "Skip the step while its arguments and the files that it reads are unchanged.",
  ),
};

const CONTAINER = {
  ...WORKING,
  isolate: optional(isolate, "worktree: each agent step directly inside works in a git worktree."),
};

function node<const Type extends typeof NODE_TYPES[number], F extends Fields>(type: Type, fields: F) {
  const field = { ...COMMON.type, schema: oneOf(type) };
  return closed(`${/^[ai]/.test(type) ? "an" : "a"} ${type} step`, { ...fields, type: field });
}

const agent = node("agent", {
  ...TASK,
  instruction: required(
    matching(/\S/, "text that says what to do", { code: "empty-instruction" }),
    "What the agent is to do.",
    { code: "empty-instruction" },
  ),
  inputs: optional(inputs, "Named values to give the agent."),
  skill: optional(text, "The skill that the agent follows."),
  agent: optional(text, "The subagent role. Default: general."),
  model: optional(text, "The model, or an alias from the config. Default: haiku."),
  tools: optional(listOf(text), "The only tools that the agent may use."),
  execution: optional(oneOf("worker", "lead"), "lead runs it in the lead's own session. Default: worker."),
  isolate: optional(isolate, "worktree: work in a git worktree that the engine makes."),
});

const script = node("script", {
  ...TASK,
  run: optional(argv, "The program and its arguments. No shell reads them."),
  command: optional(text, "In place of run: a command line. Only shell syntax in it starts a shell."),
  setup: optional(text, "A command line that runs before command. If it fails, the exit code is 125."),
  paths: optional(anything, "With command: variables such as PATH, each with folders to put first on it."),
  skill: optional(text, "In place of run: the skill whose entry_script to run."),
  ...PROCESS,
  poll: optional(
    closed("poll", {
      every: optional(numberIn("number", 0.01, YEAR_IN_SECONDS), "Seconds between runs. Default: 10."),
      pending: required(oneOrMore(numberIn("integer", 1, 255)), 'The exit codes that mean "not yet".'),
    }),
    "Run it again while it says that it is pending, until its timeout.",
  ),
  isolate: optional(isolate, "worktree: run in a git worktree that the engine makes."),
  inputs: optional(
    closed("a script's inputs", {
      repo_path: optional(text, "The repository. Default: the project."),
      branch: optional(text, "The branch, which other steps may share. Default: one of its own."),
      base: optional(text, "Where a new branch starts. Default: HEAD."),
      commit: optional(text, "In place of a branch: a clean checkout of this commit, removed afterwards."),
    }),
    "With isolate: which checkout to run in.",
  ),
  confirm: optional(oneOf("direct"), "direct refuses a result that the lead reports by hand."),
});

const builtin = node("builtin", {
  ...TASK,
  call: required(text, "The built-in's name. `maestro builtin` lists them."),
  with: optional(values, "Its arguments."),
});

const gate = node("gate", {
  ...COMMON,
  prompt: optional(text, "The question for a person."),
  options: required(
    listOf(
      closed("an option", {
        id: required(text, "The value of the gate's choice output."),
        label: required(text, "What the person sees."),
        to: required(text, "A step, end or abort."),
        input: optional(text, "Also ask for text, and keep it as the output of this name."),
      }),
      1,
      { code: "gate-no-options" },
    ),
    "The answers to choose from.",
    { code: "gate-no-options" },
  ),
  show: optional(oneOrMore(text), "Paths or globs of the files that the decision covers."),
  show_if_present: optional(oneOrMore(text), "As show, but one that is not there goes unmentioned."),
  confirm: optional(oneOf("direct"), "direct refuses an answer that only the lead vouches for."),
});

const interview = node("interview", {
  ...COMMON,
  artifact: required(path, "The JSON file that collects the decisions."),
  sections: optional(
    listOf(
      closed("a section", {
        id: required(text, "The decision's name."),
        title: required(text, "Its heading."),
        proposal: optional(text, "An answer to accept or change."),
        prompt: optional(text, "The question."),
      }),
      1,
      { code: "interview-no-sections" },
    ),
    "The questions, when they are fixed.",
  ),
  questions_artifact: optional(
    path,
    "In place of sections: a queue of questions that an earlier step wrote.",
  ),
  skill: optional(text, "The skill that guides the conversation."),
  context: optional(asTyped, "Background for the questions."),
  batch_size: optional(
    numberIn("integer", 1, 100, { code: "bad-batch-size" }),
    "How many questions to ask at once. Default: 1.",
  ),
  presentation: optional(oneOf("chat", "popup"), "How to ask. Default: chat."),
  discuss: optional(
    closed("discuss", {
      inputs: optional(inputs, "Named values to give the discussant."),
      agent: optional(text, "Its role. Default: discussant."),
      model: optional(text, "Its model."),
    }),
    "The agent with which a person can talk a question over.",
  ),
});

const subworkflow = node("subworkflow", {
  ...WORKING,
  workflow: required(text, "A path from the project's root, or a workflow's id."),
  inputs: optional(inputs, "The child's inputs."),
  isolate: optional(isolate, "worktree: all the agent and script steps inside share one git worktree."),
});

const parallel = node("parallel", {
  ...CONTAINER,
  branches: required(
    listOf(
      closed("a branch", {
        id: required(text, "The branch's name in paths and placeholders."),
        label: optional(text, "The name shown to people."),
        start: optional(text, "The step to begin with. Default: the first."),
        steps: required(steps, "The branch's steps."),
      }, WARN),
      2,
      { code: "parallel-too-few-branches" },
    ),
    "Two or more lines of work that run at once.",
    { code: "parallel-too-few-branches" },
  ),
  join: optional(
    hinting(oneOf("all", "any"), WARN),
    "Wait for every branch, or for the first success. Default: all.",
  ),
  on_branch_fail: optional(
    hinting(laneFailure, WARN),
    "What a failed branch does to the rest. Default: fail_all.",
  ),
});

const map = node("map", {
  ...CONTAINER,
  over: required(
    either(Array.isArray, listOf(asTyped), text),
    "The items: a list, a placeholder that gives one, or a glob.",
  ),
  as: optional(
    matching(/^(?!index$)[A-Za-z_][\w-]*$/, 'a name other than "index"'),
    "Names the item: ${loop.NAME}.",
  ),
  steps: required(steps, "The steps for each item. They run in order unless they route otherwise."),
  concurrency: optional(numberIn("integer", 1, 100_000), "How many items run at once. Default: 8."),
  on_item_fail: optional(laneFailure, "What a failed item does to the rest. Default: fail_all."),
  outputs: optional(values, "One item's result. Default: the outputs of its steps, merged."),
  separate_runs: optional(flag, "Make each item a child run with its own ledger."),
});

const dag = node("dag", {
  ...CONTAINER,
  steps: required(steps, "Steps that each start when their needs are met."),
  outputs: optional(values, "The dag's outputs."),
});

export const NODE_SCHEMAS = {
  agent,
  script,
  builtin,
  gate,
  interview,
  subworkflow,
  parallel,
  map,
  dag,
} satisfies Record<Node["type"], unknown>;

/** Blames the type alone, since the right keys depend on it. The id stays, so routes to it are not blamed too. */
const UNKNOWN_NODE = expanding(
  closed("a step", { id: COMMON.id, type: COMMON.type }),
  (input) => isValues(input) ? { id: input.id, type: input.type } : input,
);

const input = closed("an input", {
  type: optional(hinting(oneOf("string", "number", "boolean", "list", "json"), WARN), "Default: string."),
  required: optional(
    expanding(flag, (value) => value === "yes" ? true : value === "no" ? false : value),
    "Whether a run needs it to start.",
  ),
  default: optional(v.unknown(), "The value when none is given. It may cite other inputs."),
  description: optional(text, "What it is for."),
  secret: optional(flag, "Keep it out of the shared ledger. Default: whether its name is a credential's."),
}, WARN);

export const GUARANTEES = listOf(closed("a guarantee", {
  gate: required(oneOrMore(text), "A gate, as GATE or GATE=option; or several, of which any one will do."),
  before: required(text, "The step that must not start without that approval."),
}));

export const WORKFLOW = closed("a workflow", {
  $schema: optional(text, "Tells an editor where this schema is."),
  version: optional(numberIn("integer", 1, 1, { code: "bad-version" }), "The language's version: 1."),
  name: optional(
    matching(/^[a-z0-9][a-z0-9-]*$/, "kebab-case", { code: "bad-name" }),
    "In kebab-case. Default: the file's name.",
  ),
  description: optional(caption, "What the workflow is for."),
  inputs: optional(
    mapOf(expanding(input, (value) => typeof value === "object" ? value ?? {} : { type: value })),
    "The values that a run starts with. slug always exists.",
  ),
  inputs_file: optional(text, "A JSON file whose fields are inputs too, if it exists."),
  defaults: optional(
    closed("defaults", {
      model: optional(text, "The model of agent steps."),
      agent: optional(text, "The role of agent steps."),
      max_visits: optional(maxVisits, "How often a step may be entered."),
      on_missing: optional(
        oneOf("empty", "fail", "abort-run"),
        "What a placeholder with no value does. Default: empty.",
      ),
    }, WARN),
    "Settings for the steps of this file.",
  ),
  config: optional(inputs, "Values for ${config.*} that win over the project's."),
  phases: optional(
    listOf(closed("a phase", {
      id: required(text, "What steps name with phase."),
      title: optional(text, "What the todo list shows. Default: the id."),
    })),
    "Stages to show in the todo list.",
  ),
  aliases: optional(
    closed("aliases", {
      skill: optional(mapOf(text), "For a skill's name, the skill to use."),
      agent: optional(mapOf(text), "For a role's name, the role to use."),
    }),
    "Other skills and roles for the steps of this file to use.",
  ),
  guarantees: optional(GUARANTEES, "Gates that no path may avoid. `maestro validate` proves them."),
  start: optional(text, "The step to begin with. Default: the first."),
  nodes: required(steps, "The steps."),
  outputs: optional(values, "The run's result, or the outputs of the subworkflow step that called it."),
  meta: optional(values, "Kept and ignored."),
  ui: optional(anything, "The builder's notes. The engine ignores them."),
});

/** A node as an author writes it. Its `steps` are nodes too. */
export type WrittenNode = v.InferOutput<typeof NODE_SCHEMAS[keyof typeof NODE_SCHEMAS]>;
/** A key that authors write is a key of the plan too, unless `lower.ts` spells it out. */
type _Unplanned = NoneLeft<Exclude<StepKey<WrittenNode>, StepKey | "next" | "steps" | "if_succeeded">>;
export type WrittenWorkflow = v.InferOutput<typeof WORKFLOW>;
