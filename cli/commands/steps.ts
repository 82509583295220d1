/**
 * The verbs that a lead calls at every step.
 *
 * @module
 */
import { EXIT_CODES, MaestroError } from "../../engine/base/errors.ts";
import { isValues, type Json, own, tryParseReported, type Values } from "../../engine/base/json.ts";
import { toText } from "../../engine/workflow/templates/template.ts";
import { truncate } from "../../engine/base/text.ts";
import type { Answered, Completed, Exited, InterviewResponse, Report } from "../../engine/run/events.ts";
import { trailingObject, typeOutput } from "../../engine/run/tasks/outputs.ts";
import { locate } from "../../engine/run/scope.ts";
import type { Driver } from "../../engine/runtime/driver.ts";
import type { Call } from "../../engine/runtime/command.ts";
import { KEPT } from "../../engine/run/tasks/prompt.ts";
import { printAction } from "../brief.ts";
import { addressOf, nextOptions, pairsOf } from "../flag_values.ts";

export async function next(call: Call): Promise<void> {
  const driver = await call.driver();
  printAction(call, await driver.next(nextOptions(call, driver)));
}

export async function complete(call: Call): Promise<number | void> {
  const driver = await call.driver();
  const event = await resultOf(call, driver);
  if (!call.has("check")) return printAction(call, await driver.report(event, nextOptions(call, driver)));
  const keep = (outputs?: Values): boolean =>
    !call.has("step") && driver.claims.keepOutputs(event.token!, outputs);
  keep(undefined);
  const complaints = await driver.check(event);
  if (!complaints.length) {
    const isKept = event.type === "complete" &&
      keep({ ...event.outputs, ...(event.unchanged && { unchanged: true }) });
    return call.print(isKept ? KEPT : { ok: true });
  }
  throw new MaestroError(
    "transition",
    `This result would fail:\n${complaints.join("\n")}`,
    "Repair it and check again",
  );
}

export async function completeBatch(call: Call): Promise<number> {
  const results = jsonFlag(call, "results", Array.isArray, "a JSON list") as Json[];
  const driver = await call.driver();
  const reports = results.map((result, index): Report => {
    const { step, token, outputs = {}, fail, telemetry, unchanged } = isValues(result)
      ? result
      : {} as Values;
    if (typeof step !== "string") {
      const shapes = 'Write {"step": "...", "outputs": {...}} or {"step": "...", "fail": "why"}';
      throw new MaestroError(
        "transition",
        `Result ${index + 1} of --results is malformed, so none was recorded`,
        shapes,
      );
    }
    const report = {
      step,
      via: "lead",
      ...(token ? { token: String(token) } : {}),
      ...(isValues(telemetry) && { telemetry }),
    } as const;
    return fail === undefined || fail === null || fail === false
      ? {
        type: "complete",
        ...report,
        outputs: driver.claims.withKept(report.token, outputs as Values),
        unchanged: unchanged === true,
      }
      : { type: "fail", ...report, reason: toText(fail) };
  });
  const served = await driver.reportAll(reports, nextOptions(call, driver));
  printAction(call, served);
  const refused = served.batch!.filter(({ error }) => error);
  for (const { error } of refused) call.warn(`error: ${error}`);
  return refused.length ? EXIT_CODES.transition : 0;
}

export function fail(call: Call): Promise<void> {
  return report(call, {
    type: "fail",
    reason: call.text("reason")!,
    ...telemetryOf(call),
  });
}

export function gateRecord(call: Call): Promise<void> {
  return report(call, {
    type: "decide",
    option: call.text("option")!,
    input: call.text("input"),
  });
}

export function gateInputRecord(call: Call): Promise<void> {
  return report(call, { type: "gate-input", input: call.text("input") ?? "", back: call.has("back") });
}

export function interviewRecord(call: Call): Promise<void> {
  const response: InterviewResponse = {
    accept: call.has("accept"),
    option: call.number("option"),
    answer: call.text("answer"),
    assume: call.has("assume"),
    defer: call.text("defer"),
    discussion: call.text("discussion"),
  };
  const responses = { [call.text("section")!]: response };
  return report(call, {
    type: "interview",
    responses,
    raise: call.texts("raise"),
    single: true,
  });
}

export function interviewRecordBatch(call: Call): Promise<void> {
  const responses = jsonFlag(call, "responses", isValues, "a JSON object") as Answered["responses"];
  return report(call, { type: "interview", responses, raise: call.texts("raise") });
}

type Unaddressed<Event> = Event extends Report ? Omit<Event, "step" | "via"> : never;

/** Whatever arrives through these verbs is the lead's word. */
async function report(call: Call, event: Unaddressed<Report>): Promise<void> {
  const driver = await call.driver();
  const addressed = { ...event, ...await addressOf(call, driver), via: "lead" } as const;
  printAction(call, await driver.report(addressed, nextOptions(call, driver)));
}

function telemetryOf(call: Call): { telemetry?: Values } {
  return call.has("telemetry")
    ? { telemetry: jsonFlag(call, "telemetry", isValues, "a JSON object") as Values }
    : {};
}

async function resultOf(call: Call, driver: Driver): Promise<Completed | Exited> {
  const common = { ...await addressOf(call, driver), via: "lead", ...telemetryOf(call) } as const;
  const exitCode = call.number("exit-code");
  const hasOutputs = call.has("outputs") || call.has("output");
  if (exitCode === undefined ? call.has("stdout") : hasOutputs) {
    throw new MaestroError("usage", "A script's result is --exit-code, with any --stdout, and no outputs");
  }
  if (exitCode !== undefined) return { type: "exit", ...common, exitCode, stdout: call.text("stdout") ?? "" };

  const reply = call.text("outputs");
  const outputs = reply === undefined
    ? (call.has("step") ? undefined : driver.claims.keptOutputs(common.token!)) ?? {}
    : trailingObject(reply) ?? jsonFlag(call, "outputs", isValues, "a JSON object") as Values;
  if (call.has("output")) {
    const node = await driver.read((run) => locate(run, common.step).node);
    for (const [name, text] of Object.entries(pairsOf(call, "output"))) {
      outputs[name] = typeOutput(text, node.type === "agent" ? own(node.outputs, name) : undefined);
    }
  }
  return {
    type: "complete",
    ...common,
    outputs: driver.claims.withKept(common.token, outputs),
    unchanged: call.has("unchanged"),
  };
}

function jsonFlag(call: Call, flag: string, fits: (value: unknown) => boolean, shape: string): Json {
  const text = call.text(flag)!;
  const value = tryParseReported(text);
  if (fits(value)) return value!;
  throw new MaestroError(
    "transition",
    `--${flag} must be ${shape}, not: ${truncate(text, 120)}`,
    `Nothing was recorded. If the shell is mangling its quotes, put it in a file and use --${flag}-file`,
  );
}
