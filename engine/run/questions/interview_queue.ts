// The rules of an interview queue. An interview node applies them on entry, so this file loads no library.
import { isValues, type Json, type Values } from "../../base/json.ts";
import { didYouMean } from "../../base/suggest.ts";
import { normalizeText } from "../../base/text.ts";
import type { Question } from "../state.ts";

type Path = (string | number)[];

export interface QueueIssue {
  level: "error" | "warning";
  path: Path;
  /** Starts with the path, so it stands alone. */
  message: string;
}

const MAX_QUESTIONS = 12;
const MAX_FACTS = 4;
const MAX_ALTERNATIVES = 2;
const WORDS = { question: 45, why: 35, decision: 90, direction: 150, fact: 16, label: 12, tradeoff: 30 };
const FIELDS_V1 = ["id", "title", "question", "why", "proposal"];
const FIELDS_V2 = [...FIELDS_V1, "kind", "must_resolve", "alternatives"];

/** Reads a queue. `questions` is whole only when there are no errors; `version` is 0 when unreadable. */
export function readQueue(
  text: string,
  decided: ReadonlySet<string>,
): { version: number; questions: Question[]; errors: string[]; warnings: string[] } {
  let value: Json;
  try {
    value = JSON.parse(normalizeText(text));
  } catch (error) {
    return {
      version: 0,
      questions: [],
      errors: [`not valid JSON: ${(error as Error).message}`],
      warnings: [],
    };
  }
  const { version, questions, issues } = inspectQueue(value, decided);
  const messages = (level: QueueIssue["level"]): string[] =>
    issues.filter((issue) => issue.level === level).map(({ message }) => message);
  return { version, questions, errors: messages("error"), warnings: messages("warning") };
}

/** `readQueue` for a parsed value, keeping the place of each issue. Questions keep their positions. */
export function inspectQueue(
  value: Json,
  decided: ReadonlySet<string>,
): { version: number; questions: Question[]; issues: QueueIssue[] } {
  const check = new Checker();
  if (!isValues(value)) {
    check.error([], 'must be an object with "schema_version", "questions" and "audit"');
    return { version: 0, questions: [], issues: check.issues };
  }
  const version = value.schema_version === 1 || value.schema_version === 2 ? value.schema_version : 0;
  if (version === 0) {
    check.error(["schema_version"], "must be the number 2 (or 1, the form without an audit)");
  }

  const listed = check.list(
    value.questions,
    ["questions"],
    0,
    MAX_QUESTIONS,
    "ask the rest in the next round",
  );
  const questions = listed.map((item, index) => readQuestion(check, item, ["questions", index], version));
  const seen = new Set<string>();
  questions.forEach(({ id }, index) => {
    const path = ["questions", index, "id"];
    if (id === "") return;
    if (seen.has(id)) check.error(path, `"${id}" is used twice: give each question its own id`);
    else if (decided.has(id)) {
      check.error(path, `"${id}" is already decided: drop it, or follow up under a new id`);
    } else if (/^raised-\d+$/.test(id)) {
      check.error(path, `"${id}" is kept for points that a person raises: rename it`);
    }
    seen.add(id);
  });
  if (version !== 1) checkAudit(check, value.audit, questions.length);
  return { version, questions, issues: check.issues };
}

function readQuestion(check: Checker, item: Json, path: Path, version: number): Question {
  const blank = {
    id: "",
    title: "",
    question: "",
    proposal: "",
    why: "",
    must_resolve: [],
    alternatives: [],
  };
  const fields = check.object(item, path, version === 1 ? FIELDS_V1 : FIELDS_V2);
  if (!fields) return { ...blank, kind: "decision" };
  const at = (...keys: Path): Path => [...path, ...keys];

  const kind = fields.kind === "direction" ? "direction" : "decision";
  if ((fields.kind ?? kind) !== kind) check.error(at("kind"), 'must be "decision" or "direction"');
  const read: Question = {
    ...blank,
    id: check.text(fields.id, at("id")),
    title: check.text(fields.title, at("title")),
    question: check.text(fields.question, at("question"), WORDS.question),
    kind,
    why: check.text(fields.why, at("why"), WORDS.why),
  };
  // A mark in code, such as a URL's or an operator, asks nothing.
  const prose = read.question.replace(/`[^`]*`|\?(?=[\w=&.[])/g, "x");
  if (read.question && !/^[^?？؟]+[?？؟]$/.test(prose)) {
    check.error(at("question"), 'must ask one thing, with a single "?" at its end');
  }

  const proposal = fields.proposal ?? "";
  if (kind === "decision" && typeof proposal === "string" && proposal.trim() === "") {
    check.warn(at("proposal"), "is blank, so there is nothing to accept: recommend an answer if you can");
  } else read.proposal = check.text(proposal, at("proposal"), WORDS[kind]);
  if (version === 1) return read;

  read.must_resolve = check
    .list(fields.must_resolve, at("must_resolve"), 1, MAX_FACTS, "name the facts that the answer settles")
    .map((fact, index) => check.text(fact, at("must_resolve", index), WORDS.fact));
  read.alternatives = readAlternatives(check, fields.alternatives ?? [], at("alternatives"));
  return read;
}

function readAlternatives(check: Checker, value: Json, path: Path): Question["alternatives"] {
  const labels = new Set<string>();
  return check.list(value, path, 0, MAX_ALTERNATIVES, "keep the strongest").flatMap((item, index) => {
    const fields = check.object(item, [...path, index], ["label", "tradeoff"]);
    if (!fields) return [];
    const label = check.text(fields.label, [...path, index, "label"], WORDS.label);
    if (label && labels.has(label.toLowerCase())) {
      check.error([...path, index, "label"], "repeats another alternative: offer a different one or drop it");
    }
    labels.add(label.toLowerCase());
    return [{ label, tradeoff: check.text(fields.tradeoff, [...path, index, "tradeoff"], WORDS.tradeoff) }];
  });
}

/** The audit and the queue must agree on whether anything is unsettled. */
function checkAudit(check: Checker, value: Json | undefined, questionCount: number): void {
  const keys = ["unresolved", "contradictions"];
  const audit = check.object(value, ["audit"], keys);
  if (!audit) return;
  const entries = keys.flatMap((key) =>
    check.list(audit[key], ["audit", key], 0, Infinity).map((entry, i) =>
      check.text(entry, ["audit", key, i])
    )
  );
  if (questionCount > 0 && entries.length === 0) {
    check.error(["audit"], 'is empty although there are questions: list their causes under "unresolved"');
  } else if (questionCount === 0 && entries.length > 0) {
    check.error(["audit"], "lists unsettled points, but the queue is empty: ask about them or remove them");
  }
}

/** Reads values of an expected shape, noting every mismatch and carrying on. */
class Checker {
  readonly issues: QueueIssue[] = [];

  error(path: Path, problem: string): void {
    this.issues.push({ level: "error", path, message: `${spell(path)} ${problem}` });
  }

  warn(path: Path, problem: string): void {
    this.issues.push({ level: "warning", path, message: `${spell(path)} ${problem}` });
  }

  text(value: Json | undefined, path: Path, maxWords = Infinity): string {
    const text = typeof value === "string" ? value.trim() : "";
    const words = text.split(/\s+/).length;
    if (text === "") this.error(path, value === undefined ? "is missing: add it" : "must be non-blank text");
    else if (words > maxWords) this.error(path, `has ${words} words: cut it to ${maxWords}`);
    return text;
  }

  list(value: Json | undefined, path: Path, min: number, max: number, advice?: string): Json[] {
    if (!Array.isArray(value)) {
      this.error(path, value === undefined ? "is missing: add it, as a list" : "must be a list");
      return [];
    }
    if (value.length < min || value.length > max) {
      this.error(path, `has ${value.length} entries, not ${min} to ${max}: ${advice}`);
    }
    return value;
  }

  object(value: Json | undefined, path: Path, keys: string[]): Values | undefined {
    if (!isValues(value)) {
      this.error(path, `must be an object with the fields ${keys.join(", ")}`);
      return undefined;
    }
    for (const key of Object.keys(value).filter((key) => !keys.includes(key))) {
      this.error(
        [...path, key],
        `is not a known field${didYouMean(key, keys) || `: use only ${keys.join(", ")}`}`,
      );
    }
    return value;
  }
}

function spell(path: Path): string {
  const steps = path.map((key) => typeof key === "number" ? `[${key}]` : `.${key}`);
  return steps.join("").slice(1) || "the queue";
}
