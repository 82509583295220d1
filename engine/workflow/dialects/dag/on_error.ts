import { isValues, type Json } from "../../../base/json.ts";
import type { DocumentPath } from "../../problem.ts";
import { nearest } from "../../../base/suggest.ts";
import type { Draft } from "../draft.ts";

export type OnError =
  | { kind: "fail" | "continue" }
  | { kind: "retry"; count: number; seconds: number }
  /** Without an id, the step's own `fallback` key says which. */
  | { kind: "fallback"; id?: string };

const DEFAULT_BACKOFF_MS = 1000;
const FORMS = "fail, continue, retry(N), {retry: {count: N, backoff_ms: MS}} or fallback(STEP)";

/** Reads `on_error` in any of its spellings. The YAML tag `!retry X` arrives as `{retry: X}`. */
export function readOnError(draft: Draft, value: Json | undefined, path: DocumentPath): OnError {
  const policy = typeof value === "string" ? fromText(value.trim()) : fromMapping(value);
  if (policy) return policy;
  const suggestion = typeof value === "string" ? nearest(value, ["fail", "continue", "fallback"]) : undefined;
  draft.error("on-error", `Cannot read on_error ${JSON.stringify(value)}: write ${FORMS}`, path, {
    suggestion,
  });
  return { kind: "fail" };
}

function fromText(text: string): OnError | undefined {
  const [, word, argument] = /^(\w+)\s*(?:\((.*)\))?$/.exec(text) ?? [];
  const kind = word?.toLowerCase();
  const id = argument?.trim() || undefined;
  if (kind === "fallback") return { kind, id };
  if (kind === "retry") return retry(id === undefined ? undefined : Number(id));
  if ((kind === "fail" || kind === "continue") && argument === undefined) return { kind };
}

function fromMapping(value: Json | undefined): OnError | undefined {
  if (!isValues(value)) return;
  const keys = Object.keys(value).sort().join();
  if (keys === "retry") return isValues(value.retry) ? fromMapping(value.retry) : retry(value.retry);
  if (keys === "count" || keys === "backoff_ms,count") return retry(value.count, value.backoff_ms);
  if (keys !== "fallback" && keys !== "step_id") return;
  const target = value[keys];
  if (typeof target === "string" || typeof target === "number") {
    return { kind: "fallback", id: String(target) };
  }
  return fromMapping(target);
}

function retry(count: Json | undefined, ms: Json = DEFAULT_BACKOFF_MS): OnError | undefined {
  if (typeof count !== "number" || !Number.isInteger(count) || count < 0) return;
  if (typeof ms === "number" && ms >= 0) return { kind: "retry", count, seconds: ms / 1000 };
}
