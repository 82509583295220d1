/**
 * Reading a `*.test.yaml` file: its shape, its workflow, its fixtures and the steps that it names.
 *
 * @module
 */
import { basename, dirname, join } from "pathe";
import type { Compiled } from "../workflow/compile.ts";
import { type Document, readDocument } from "../workflow/document/document.ts";
import { mapValues, own } from "../base/json.ts";
import { mergeValues } from "../base/merge_values.ts";
import { locateWorkflow } from "../workflow/locate.ts";
import { overlayFiles, readOverlay } from "../workflow/overlays/overlay.ts";
import { projectPath } from "../base/paths.ts";
import type { Plan } from "../workflow/plan.ts";
import type { DocumentPath, Finding, Problem } from "../workflow/problem.ts";
import { checkShape } from "../workflow/schema/shape.ts";
import type { Sources } from "../workflow/sources.ts";
import { nearest } from "../base/suggest.ts";
import type { InterviewResponse } from "../run/events.ts";
import { replyError } from "./reply_error.ts";
import { MADE_UP_FAILURE, type Reply } from "./reply.ts";
import { ANY_STEPS, type Expectations, type Rule, type Scenario, type TextExpectation } from "./scenario.ts";
import {
  SCENARIO_FILE,
  type WrittenContent,
  type WrittenFile,
  type WrittenReply,
  type WrittenScenario,
} from "./scenario_schema.ts";
import { StepPattern } from "./step_pattern.ts";

export const SCENARIO_ENDING = /\.test\.ya?ml$/i;

export interface ScenarioFile {
  document: Document;
  /** Absent, like the scenarios, when any problem is an error. */
  plan?: Plan;
  scenarios: Scenario[];
  problems: Problem[];
}

/** Where the scenarios of a workflow belong. */
export function scenarioPathOf(workflow: string): string {
  return `${workflow.replace(/\.(?:ya?ml|json)$/i, "")}.test.yaml`;
}

export function readScenarioFile(
  file: string,
  text: string,
  sources: Sources,
  compile: (file: string) => Compiled,
): ScenarioFile {
  const document = readDocument(file, text);
  const refused = (problems: Problem[]): ScenarioFile => ({ document, scenarios: [], problems });
  if (document.problems.length) return refused(document.problems);
  const { value, findings } = checkShape(SCENARIO_FILE, document.tree);
  if (!value) return refused(findings.map(document.place));

  const wanted = value.workflow ?? basename(file).replace(SCENARIO_ENDING, "");
  // The last is where `convert` will have put a JSON workflow that is gone.
  const names = [
    ...["", ".yaml", ".yml", ".json"].map((ending) => wanted + ending),
    wanted.replace(/\.json$/i, ".yaml"),
  ];
  const beside = names.map((name) => projectPath(join(dirname(file), name)));
  const found = beside.find((path) => path !== undefined && sources.read(path) !== undefined) ??
    (locateWorkflow(wanted, sources) ?? locateWorkflow(wanted.replace(/\.(?:ya?ml|json)$/, ""), sources))
      ?.file;
  // Beside an overlay, scenarios test the workflow that it extends.
  const overlay = found !== undefined && overlayFiles(sources).includes(found)
    ? readOverlay(found, sources.read(found)!, sources)
    : undefined;
  if (overlay?.problems.length) return refused(overlay.problems);
  const workflow = overlay ? overlay.target : found;
  if (workflow === undefined) {
    const message = `Cannot find the workflow "${wanted}": name its file under "workflow"`;
    return refused([
      document.place({
        level: "error",
        code: "missing-file",
        message,
        path: value.workflow ? ["workflow"] : [],
      }),
    ]);
  }
  const { plan, problems } = compile(workflow);
  if (!plan) return refused(problems.filter(({ level }) => level === "error"));

  const reader = new Reader(plan, sources, dirname(file));
  const scenarios = reader.scenariosOf(value);
  return reader.findings.length
    ? refused(reader.findings.map(document.place))
    : { document, plan, scenarios, problems: [] };
}

type Given = Omit<WrittenScenario, "name" | "expect">;

/** Turns what was written into scenarios, noting all that does not fit the plan. */
class Reader {
  readonly findings: Finding[] = [];
  readonly #patterns = new Map<string, StepPattern>();

  constructor(readonly plan: Plan, readonly sources: Sources, readonly folder: string) {}

  scenariosOf(file: WrittenFile): Scenario[] {
    const shared = {
      given: file as Given,
      rules: this.#rules(file, []).map((rule) => ({ ...rule, shared: true })),
      files: this.#files(file.files, ["files"]),
    };
    const nothing: typeof shared = { given: {}, rules: [], files: {} };
    this.#checkInputs(file, []);
    return file.scenarios.map((written, index) => {
      const at = ["scenarios", index];
      const { given, rules, files } = written.inherit === false ? nothing : shared;
      this.#checkInputs(written, at);
      return {
        name: written.name,
        setup: {
          slug: written.slug ?? given.slug,
          inputs: { ...given.inputs, ...written.inputs },
          config: mergeValues(given.config ?? {}, written.config ?? {}),
          env: { ...given.env, ...written.env },
          memory: { ...given.memory, ...written.memory },
          files: { ...files, ...this.#files(written.files, [...at, "files"]) },
        },
        rules: [...this.#rules(written, at), ...rules],
        waits: (written.unanswered ?? given.unanswered) === "wait",
        order: written.order,
        expect: this.#expectations(written, [...at, "expect"]),
        at,
      };
    });
  }

  #error(code: string, message: string, path: DocumentPath, more?: Partial<Finding>): void {
    this.findings.push({ level: "error", code, message, path, ...more });
  }

  /** Undeclared inputs pass through, so only a near miss is a mistake. */
  #checkInputs({ inputs = {} }: Given, at: DocumentPath): void {
    const declared = this.plan.files[this.plan.main].inputs;
    for (const name of Object.keys(inputs)) {
      const suggestion = !own(declared, name) && nearest(name, Object.keys(declared));
      if (!suggestion) continue;
      this.#error("unknown-input", `The workflow has no input "${name}"`, [...at, "inputs", name], {
        atKey: true,
        suggestion,
      });
    }
  }

  #pattern(text: string, path: DocumentPath, atKey = false): StepPattern {
    const known = this.#patterns.get(text);
    if (known) return known;
    const pattern = new StepPattern(text);
    if (pattern.sitesIn(this.plan).length) this.#patterns.set(text, pattern);
    else {
      const suggestion = pattern.suggestionIn(this.plan);
      this.#error("unknown-step", `${this.plan.main} has no step "${text}"`, path, { atKey, suggestion });
    }
    return pattern;
  }

  #rules({ replies = {} }: Given, base: DocumentPath): Rule[] {
    return Object.entries(replies).map(([key, written]): Rule => {
      const at = [...base, "replies", key];
      const pattern = this.#pattern(key, at, true);
      const nodes = pattern.sitesIn(this.plan).map(({ node }) => node);
      const options = nodes.flatMap((node) => node.type === "gate" ? node.options.map(({ id }) => id) : []);
      const listed = Array.isArray(written);
      const replies = [written].flat().flatMap((one, index) => {
        const path = listed ? [...at, index] : at;
        const reply = this.#reply(one, options, path);
        const misfit = nodes.length ? replyError(reply, key, nodes) : undefined;
        if (misfit) this.#error("bad-reply", misfit.message, path, { suggestion: misfit.suggestion });
        return Array<Reply>(typeof one === "string" ? 1 : one.times ?? 1).fill(reply);
      });
      const repeats = !listed && (typeof written === "string" || written.times === undefined);
      return { pattern, replies, repeats, at };
    }).sort((a, b) => a.pattern.looseness - b.pattern.looseness);
  }

  #reply(written: WrittenReply, options: string[], at: DocumentPath): Reply {
    if (typeof written === "string") {
      return (options.includes(written) ? undefined : own(WORDS, written)) ?? { option: written };
    }
    const { artifact, files, answers, times: _, ...plain } = written;
    return {
      ...plain,
      ...(artifact &&
        {
          artifact: artifact.flatMap((content) =>
            Object.values(this.#contents("", content, [...at, "artifact"]))
          ),
        }),
      ...(files && { files: this.#files(files, [...at, "files"]) }),
      ...(answers && { answers: mapValues(answers, responseOf) }),
    };
  }

  #files(files: Record<string, WrittenContent> = {}, at: DocumentPath): Record<string, string> {
    return Object.assign(
      {},
      ...Object.entries(files).map(([path, content]) => this.#contents(path, content, [...at, path])),
    );
  }

  /** One file, or all that a fixture folder holds. */
  #contents(path: string, content: WrittenContent, at: DocumentPath): Record<string, string> {
    if (typeof content === "string") return { [path]: content };
    if ((content.from === undefined) === (content.json === undefined)) {
      this.#error("bad-value", 'A file\'s content is text, or has one of "from" and "json"', at);
    }
    if (content.from === undefined) return { [path]: `${JSON.stringify(content.json ?? null, null, 2)}\n` };
    const fixture = projectPath(join(this.folder, content.from));
    const found = fixture === undefined ? [] : this.#copies(path, fixture, 0);
    if (!found.length) {
      this.#error("missing-file", `There is no fixture ${fixture ?? content.from} in the project`, at);
    }
    return Object.fromEntries(found);
  }

  #copies(path: string, fixture: string, depth: number): [string, string][] {
    const text = this.sources.read(fixture);
    if (text !== undefined) return [[path, text]];
    if (depth === DEEPEST_FIXTURE) return [];
    return this.sources.list(fixture).flatMap((name) =>
      this.#copies(`${path}/${name}`, `${fixture}/${name}`, depth + 1)
    );
  }

  #expectations({ expect = {} }: WrittenScenario, at: DocumentPath): Expectations {
    for (const key of ["waiting", "path", "reached", "never"] as const) {
      expect[key]?.forEach((step, index) =>
        (key !== "path" || step !== ANY_STEPS) && this.#pattern(step, [...at, key, index])
      );
    }
    for (const [scope, ids] of Object.entries(expect.inside ?? {})) {
      for (const [index, id] of ids.entries()) {
        if (id !== ANY_STEPS && id !== "abort") {
          this.#pattern(`${scope}/${id}`, [...at, "inside", scope, index]);
        }
      }
    }
    for (const key of ["steps", "prompts"] as const) {
      for (const step of Object.keys(expect[key] ?? {})) this.#pattern(step, [...at, key, step], true);
    }
    const spelledOut = (wanted: string[] | TextExpectation): TextExpectation =>
      Array.isArray(wanted) ? { contains: wanted } : wanted;
    const { prompts, files } = expect;
    return {
      ...expect,
      prompts: prompts && mapValues(prompts, spelledOut),
      files: files && mapValues(files, spelledOut),
    };
  }
}

/** So that a linked folder cannot lead round for ever. */
const DEEPEST_FIXTURE = 16;

/** Replies of one word. Any other word is an option. */
const WORDS: Record<string, Reply> = { ok: {}, fail: { fail: MADE_UP_FAILURE }, real: { real: true } };

function responseOf(written: string | InterviewResponse): InterviewResponse {
  if (typeof written !== "string") return written;
  return written === "accept" || written === "assume" ? { [written]: true } : { answer: written };
}
