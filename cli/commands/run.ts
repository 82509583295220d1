import { basename } from "pathe";
import { MaestroError } from "../../engine/base/errors.ts";
import { isValues, own, tryParseReported, type Values } from "../../engine/base/json.ts";
import { truncate } from "../../engine/base/text.ts";
import { commandLine } from "../../engine/run/tasks/launch.ts";
import { suppliedSecrets } from "../../engine/run/masked.ts";
import { slugify } from "../../engine/store/ledger.ts";
import { interruptibly } from "../../engine/host/interrupt.ts";
import { Driver } from "../../engine/runtime/driver.ts";
import { initRun } from "../../engine/operations/init.ts";
import { driveRun, type RunnerOptions } from "../../engine/runtime/runner/runner.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { pairsOf } from "../flag_values.ts";
import { safeVerbs } from "../serving.ts";
import { describeEnding, exitCodeOf } from "../terminal/ending.ts";
import { ProgressView } from "../terminal/progress.ts";
import { workflowArgument } from "../workflow_argument.ts";

export async function run(call: Call): Promise<number> {
  const agents = await agentOptions(call);
  const forTools = call.has("json") || call.has("outputs-only");
  const say = forTools ? call.warn : call.print;
  const driver = await open(call, say);
  const { slug, project } = driver;

  const view = new ProgressView(project.root, slug, forTools ? Deno.stderr : Deno.stdout);
  const ask: RunnerOptions["ask"] = (question, context) =>
    view.holding(async () => {
      if (context.slug !== slug) say(`In the child run "${context.slug}":`);
      return (await import("../terminal/ask.ts")).askAtTerminal(question, context.signal);
    });
  const stdinSpent = ["input-file", "inputs-file"].some((flag) =>
    call.texts(flag).some((path) => /(?:^|=)-$/.test(path))
  );
  const canAsk = !stdinSpent && call.interactive;
  const ending = await interruptibly((signal) =>
    driveRun(driver, { ...agents, signal, onProgress: view.show, ...(canAsk && { ask }) })
  ).finally(() => view.close());

  say(describeEnding(slug, ending, resumeCommand(call, slug)));
  if (call.has("json")) call.print({ slug, ...ending });
  else if (call.has("outputs-only") && ending.status === "done") call.print(ending.outputs);
  return exitCodeOf(ending);
}

/** Starts a run, or resumes the one that was named. */
async function open(call: Call, say: (line: string) => void): Promise<Driver> {
  if (call.positionals.length > 1) {
    const message = `"run" takes one workflow, not also "${call.positionals[1]}"`;
    throw new MaestroError("usage", message, "Give inputs as --input NAME=VALUE");
  }
  const workflow = call.positionals.length ? workflowArgument(call, call.positionals[0]) : undefined;
  const inputs = inputsOf(call);
  const force = call.has("force");
  const named = workflow === undefined || call.has("slug") ? await call.driver() : undefined;
  if (named?.exists() && !force) await refuseStaleResume(named, workflow, inputs);

  const slug = named?.slug ?? freshSlug(workflow!);
  const opened = await initRun(named?.project ?? call.project, { slug, workflow, inputs, force });
  for (const warning of opened.warnings) call.warn(`warning: ${warning}`);
  if (opened.created || opened.status === "running") {
    say(`${opened.created ? "Started" : "Resuming"} run "${slug}" of ${opened.workflow}`);
  }
  return opened.driver;
}

/** Whoever names a workflow or new inputs expects work to be done, not an earlier result or its approvals. */
async function refuseStaleResume(
  driver: Driver,
  workflow: string | undefined,
  inputs: Values,
): Promise<void> {
  const { state, wanted } = await driver.read((run) => ({
    state: run.state,
    wanted: suppliedSecrets(run, inputs).used,
  }));
  const differs = (name: string): boolean => {
    const kept = own(state.inputs, name);
    const given = inputs[name];
    const readings = typeof given === "string" ? [given, tryParseReported(given)] : [given];
    return String(kept) !== given &&
      !readings.some((value) => JSON.stringify(value) === JSON.stringify(kept));
  };
  const changed = Object.keys(inputs).filter((name) => !wanted.includes(name) && differs(name));
  const why = workflow !== undefined && state.run.status !== "running"
    ? `has already ended (${state.run.status})`
    : changed.length && `was started with another value of ${changed.join(", ")}`;
  if (!why) return;
  throw new MaestroError(
    "setup",
    `Run "${driver.slug}" ${why}`,
    `Leave out --slug for a new run, or add --force to start this one over; "maestro run --slug ${driver.slug}" takes it as it is`,
  );
}

/** Unique across clones too, since ledgers are committed. */
function freshSlug(workflow: string): string {
  const name = slugify(basename(workflow).replace(/\.\w+$/, "")) || "run";
  const day = new Date().toISOString().slice(0, 10).replaceAll("-", "");
  return `${name}-${day}-${crypto.randomUUID().slice(0, 6)}`;
}

function inputsOf(call: Call): Values {
  const text = call.text("inputs")?.trim() || "{}";
  const object = tryParseReported(text);
  if (isValues(object)) return { ...object, ...pairsOf(call, "input") };
  throw new MaestroError("usage", `--inputs must be a JSON object, not: ${truncate(text, 120)}`);
}

async function agentOptions(call: Call): Promise<RunnerOptions> {
  const harness = call.text("harness");
  const agentsAtOnce = call.number("agents");
  if (agentsAtOnce !== undefined && !(Number.isInteger(agentsAtOnce) && agentsAtOnce > 0)) {
    throw new MaestroError("usage", `--agents needs a whole number above 0, not ${agentsAtOnce}`);
  }
  if (harness === undefined) {
    const stray = ["harness-arg", "agents"].find((flag) => call.has(flag));
    if (stray) throw new MaestroError("usage", `--${stray} needs --harness`);
    return {};
  }
  const { headlessAgent } = await import("../headless/agent.ts");
  return {
    agentsAtOnce,
    agent: await headlessAgent(call.project, harness, {
      extraArgs: call.texts("harness-arg"),
      safeVerbs: await safeVerbs(call),
    }),
  };
}

function resumeCommand(call: Call, slug: string): string {
  const kept = ["root", "harness", "harness-arg", "agents"];
  const flags = kept.flatMap((flag) => call.texts(flag).map((value) => `--${flag}=${value}`));
  return commandLine(["maestro", "run", "--slug", slug, ...flags]);
}
