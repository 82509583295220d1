/**
 * The compiled form of a workflow and its children: all that the engine runs.
 *
 * It is the native language with shorthand spelled out, so keys keep the names that authors write. A key
 * that the author left out stays out, and `DEFAULTS` applies when the step runs.
 *
 * @module
 */
import type { Json, Values } from "../base/json.ts";

/** @internal */
export const PLAN_FORMAT = 2;

export const DEFAULTS = {
  model: "haiku",
  agent: "general",
  maxVisits: 10,
  agentRetries: 1,
  scriptTimeout: 300,
  pollEvery: 10,
  concurrency: 8,
} as const;

/** Text that may hold `${...}` placeholders. */
export type Template = string;

/**
 * Values whose strings, at any depth, are templates. A lone placeholder keeps its type.
 *
 * @internal
 */
export type TemplateValues = Values;

/** A workflow and all that it includes, ready to run. */
export interface Plan {
  /**
   * The formats differ only in what their digest covers.
   *
   * @internal
   */
  format: 1 | typeof PLAN_FORMAT;
  /** Key of the entry workflow in `files`. */
  main: string;
  /** Every workflow that the run can reach, by project-relative path. */
  files: Record<string, Workflow>;
  /** Names read through `${env.*}`, whose values are masked in the shared ledger. */
  env: string[];
  /** Whether any `over`, `show` or `reads` holds a wildcard. The matcher is loaded only then. */
  globs: boolean;
}

/** @internal */
export type Dialect = "native" | "dag" | "json-steps";

/**
 * `self-serve`: the file, or one that includes it, is in `.workflows/`.
 *
 * @internal
 */
export type Tier = "package" | "self-serve";

/**
 * Steps that share a namespace: a file's nodes, a branch, a map's body or a dag.
 *
 * @internal
 */
export interface Graph {
  /** Absent in a dag, where `needs` orders the steps. */
  start?: string;
  nodes: Node[];
}

/** One compiled file. */
export interface Workflow extends Graph {
  /** Its project-relative path. */
  file: string;
  /** The normalised text that was compiled. A run halts when the file no longer matches it. */
  source: string;
  /** Of `source`. Empty until a run takes the plan up, since linting has no use for it. */
  sha256: string;
  /** The language that it was written in. */
  dialect: Dialect;
  /** How far it is trusted. */
  tier: Tier;
  /** The author's `name`, else the file's base name. */
  name: string;
  /** The author's summary. */
  description?: string;
  /** The author's own data, which Maestro does not read. */
  meta?: Values;
  /** The id of the first step. */
  start: string;
  /** What a caller may give, by name. */
  inputs: Record<string, InputSpec>;
  /** A JSON file whose fields are inputs too, when it exists. */
  inputs_file?: string;
  /** Settings for steps that have none of their own. */
  defaults: Defaults;
  /** Wins over `maestro.config.yaml` for `${config.*}`. */
  config?: Values;
  /** The stages of the todo list. */
  phases?: { id: string; title: string }[];
  /** What a caller gets back. */
  outputs: TemplateValues;
  /** The gates that no path may avoid. */
  guarantees?: Guarantee[];
  /** Other names for the skills and roles that its steps ask for. */
  aliases?: { skill?: Record<string, string>; agent?: Record<string, string> };
  /** The overlays that were applied to `source`, in order. A run halts when one of them changes, too. */
  overlays?: { file: string; source: string }[];
}

/**
 * No path starts the step `before` without approval at one of the gates, each `GATE` or `GATE=option`.
 *
 * @internal
 */
export interface Guarantee {
  gate: string[];
  before: string;
}

/** The files of the overlays that made a step what it is. A removed step stays, and is always skipped. */
export interface OverlayMarks {
  inserted?: string;
  changed?: string[];
  /** The keys that they set. */
  keys?: string[];
  removed?: string;
}

/** @internal */
export interface Defaults {
  model?: Template;
  agent?: Template;
  max_visits?: number | Template;
  /** What a placeholder with no value does to the step that uses it. @default "empty" */
  on_missing?: "empty" | "fail" | "abort-run";
}

/** @internal */
export interface InputSpec {
  type: "string" | "number" | "boolean" | "list" | "json";
  required?: boolean;
  default?: Json;
  /** @default whether its name says that it is a credential */
  secret?: boolean;
  description?: string;
}

/** A list of values is an enumeration. `scalar` is what the list form, `outputs: [a, b]`, declares. */
export type OutputType = "scalar" | "string" | "number" | "boolean" | "list" | "object" | "any" | Json[];

/** A node id, `end` or `abort`. */
export type Target = string;

export interface Route {
  /** Conditions that must all hold; absent on the last route. */
  when?: string[];
  to: Target;
}

interface Common {
  id: string;
  label?: string;
  ui?: Json;
  overlay?: OverlayMarks;
  phase?: string;
  /** Conditions that must all hold, or the node is skipped. */
  when?: string[];
  /** In a dag: the steps that must have finished first. `if_succeeded` has become one of the conditions. */
  needs?: string[];
  /** `next` becomes a single route. Empty in a dag, and on a gate unless it has `when`. */
  routes: Route[];
  max_visits?: number | Template;
  /** A node id, `abort` or `ask`. @default "ask" */
  on_exhausted?: string;
}

/** Any node that can fail. */
interface Working extends Common {
  /** A node id, `abort`, `abort-run`, `continue` or `ask`. A node of one of the last three names wins, `ask` aside. */
  on_fail?: string;
  retries?: number;
  /** Seconds to wait before each retry. */
  backoff?: number;
  /** Seconds that one attempt may take. */
  timeout?: number;
}

/** The inputs of a step with `isolate` that choose its checkout. */
export const CHECKOUT_INPUTS = ["repo_path", "branch", "base"];

/** The `call` of a check that is a command. Its `with` holds the keys of a script: `run`, `cwd` and so on. */
export const COMMAND_CHECK = "run";

export interface Check {
  call: string;
  with: TemplateValues;
}

/** A node that does one piece of work and reports outputs. */
interface Task extends Working {
  outputs?: Record<string, OutputType>;
  /** The outputs that are marked `secret`. */
  secret_outputs?: string[];
  artifact?: Template[];
  checks?: Check[];
  cache?: { reads: Template[]; writes?: Template[] };
}

export interface AgentNode extends Task {
  type: "agent";
  instruction: Template;
  skill?: Template;
  agent?: Template;
  model?: Template;
  execution?: "worker" | "lead";
  inputs?: TemplateValues;
  /** Already inherited from an enclosing parallel, map or dag. */
  isolate?: "worktree";
  tools?: string[];
}

export interface ScriptNode extends Task {
  type: "script";
  /** With `skill`, the compiler fills `run` and `cwd` from the skill's `entry_script`. */
  run?: Template[];
  /** In place of `run`: a command line, and one that prepares for it. */
  command?: Template;
  setup?: Template;
  /** By variable, the folders that come first on it for `command`. */
  paths?: Json;
  skill?: string;
  cwd?: Template;
  env?: Record<string, Template>;
  isolate?: "worktree";
  /** They choose the checkout. */
  inputs?: TemplateValues;
  /** Text is sent as it is; anything else as JSON. */
  stdin?: Json;
  sandbox?: boolean;
  /** While it exits with one of `pending`, it runs again after `every` seconds, until its `timeout`. */
  poll?: { every?: number; pending: number[] };
  /** Only `maestro exec` or `maestro run` may report the result. */
  confirm?: "direct";
}

export interface BuiltinNode extends Task {
  type: "builtin";
  call: string;
  with?: TemplateValues;
  /** Set by the compiler for a built-in of kind `served`. */
  served?: true;
}

export interface GateOption {
  id: string;
  label: string;
  to: Target;
  input?: string;
}

/** @internal */
export interface GateNode extends Common {
  type: "gate";
  prompt: Template;
  options: GateOption[];
  /** Paths or globs of the files that the decision covers. */
  show?: Template[];
  /** More of them, which need not exist. */
  show_if_present?: Template[];
  confirm?: "direct";
}

/** @internal */
export interface InterviewNode extends Common {
  type: "interview";
  artifact: Template;
  sections?: { id: string; title: Template; proposal?: Template; prompt?: Template }[];
  questions_artifact?: Template;
  skill?: Template;
  context?: Json;
  batch_size?: number;
  presentation?: "chat" | "popup";
  discuss?: { inputs?: TemplateValues; agent?: Template; model?: Template };
}

export type LaneFailure = "fail_all" | "continue" | "ask";

export interface ParallelNode extends Working {
  type: "parallel";
  branches: (Graph & { id: string; start: string; label?: string })[];
  join?: "all" | "any";
  on_branch_fail?: LaneFailure;
}

export interface SubworkflowNode extends Working {
  type: "subworkflow";
  /** A key of `Plan.files`. */
  workflow: string;
  inputs?: TemplateValues;
  /** All the agent and script steps inside share one checkout. */
  isolate?: "worktree";
}

export interface MapNode extends Working {
  type: "map";
  /** A list, a lone placeholder that gives a list, or a glob. */
  over: Json[] | Template;
  as?: string;
  body: Graph & { start: string };
  concurrency?: number;
  on_item_fail?: LaneFailure;
  separate_runs?: boolean;
  /** One item's result. Without it: the outputs of the item's steps, merged in file order. */
  outputs?: TemplateValues;
}

export interface DagNode extends Working {
  type: "dag";
  body: Graph;
  outputs?: TemplateValues;
}

/** @internal */
export type TaskNode = AgentNode | ScriptNode | BuiltinNode;
/** @internal */
export type ContainerNode = ParallelNode | SubworkflowNode | MapNode | DagNode;
/** A step of any type. */
export type Node = TaskNode | ContainerNode | GateNode | InterviewNode;

/** Every key that a step of some type has. */
export type StepKey<Step = Node> = Step extends unknown ? keyof Step : never;

/** Compiles only when `Rest` is empty. With `Exclude<StepKey, …>`, code that must weigh every key hears of a new one. */
export type NoneLeft<Rest extends never> = Rest;

const FAMILIES: Record<Node["type"], "task" | "question" | "container"> = {
  agent: "task",
  script: "task",
  builtin: "task",
  gate: "question",
  interview: "question",
  parallel: "container",
  subworkflow: "container",
  map: "container",
  dag: "container",
};

export function isTask(node: Node): node is TaskNode {
  return FAMILIES[node.type] === "task";
}

/** The checks of a step that are commands, each as the script that it is served as. */
export function commandChecksOf(node: Node): (ScriptNode & { run: Template[] })[] {
  return (isTask(node) && node.checks || []).filter(({ call }) => call === COMMAND_CHECK).map((check) => (
    { id: node.id, type: "script", routes: [], run: [], ...check.with, confirm: "direct" }
  ));
}

export function isContainer(node: Node): node is ContainerNode {
  return FAMILIES[node.type] === "container";
}
