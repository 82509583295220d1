/**
 * Flags that several verbs read in the same way.
 *
 * @module
 */
import { MaestroError } from "../engine/base/errors.ts";
import { truncate } from "../engine/base/text.ts";
import type { Driver, NextOptions } from "../engine/runtime/driver.ts";
import type { Call } from "../engine/runtime/command.ts";
import { stepOfToken } from "../engine/run/serve.ts";
import { wantsBrief } from "./brief.ts";

/** How a serving verb was asked to serve. */
export function nextOptions(call: Call, driver: Driver): NextOptions {
  return {
    serial: call.has("serial"),
    brief: wantsBrief(call),
    peek: call.has("peek"),
    inlinePrompts: call.has("inline-prompts"),
    absolutePaths: call.cwd !== driver.project.root,
  };
}

/** The attempt or question that a report is for. */
export async function addressOf(call: Call, driver: Driver): Promise<{ step: string; token?: string }> {
  const token = call.text("token");
  return { step: call.text("step") ?? await driver.read((run) => stepOfToken(run, token!)), token };
}

/** The `NAME=VALUE` pairs of a repeatable flag. */
export function pairsOf(call: Call, flag: string): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const pair of call.texts(flag)) {
    const cut = pair.indexOf("=");
    if (cut < 1) {
      throw new MaestroError(
        "usage",
        `Cannot read --${flag} "${truncate(pair, 60)}"`,
        `Write --${flag} NAME=VALUE`,
      );
    }
    const name = pair.slice(0, cut).trim();
    if (pairs.has(name)) call.warn(`warning: only the last --${flag} ${name} counts; a list is ${name}=a,b`);
    pairs.set(name, pair.slice(cut + 1));
  }
  return Object.fromEntries(pairs);
}
