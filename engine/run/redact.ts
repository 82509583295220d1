/**
 * Secrets. A run keeps real values, and notes which of them are secret; they are masked on the way out.
 *
 * A mask is `${LABEL}` and an invisible mark. The label says where the value came from and has a tag of its own, so
 * a mask turns back only into the very value that it hid, or into one that a person gave for it.
 *
 * @module
 */
import { isValues, type Json, mapStrings, mapValues, own, type Values } from "../base/json.ts";
import { escapeRegExp } from "../base/text.ts";
import type { InputSpec } from "../workflow/plan.ts";
import type { JournalRecord } from "./change.ts";
import {
  credentialsIn,
  encodingsOf,
  holdsPassword,
  namesCredential,
  SHORTEST_CREDENTIAL,
} from "./credentials.ts";
import { VALUE_FIELDS } from "./ledger/packing.ts";
import type { Run } from "./run.ts";
import { findPlace } from "./scope.ts";
import type { State } from "./state.ts";

/**
 * By label, such as `inputs.token#3fa9`, or `inputs.token~url#3fa9` for another spelling of that value.
 *
 * @internal
 */
export type Secrets = Record<string, string | number>;

/** A word joiner, which shows as nothing. */
const MARK = "\u2060";
const MASK = /\$\{([^{}]+)\}\u2060/g;

/** A shorter value is masked only under its own name. */
const SHORTEST_SECRET = 4;
/** A shorter value, such as `prod`, is masked only as a whole word: it may be part of any other. */
const SHORTEST_UNIQUE = 12;
/** A longer one is too much for a regular expression. */
const LONGEST_PATTERN = 4_000;

/** Fields whose text is the engine's own, and must stay whole for a ledger to be read. */
const STRUCTURE = new Set(
  ("id parents at type kind step steps token reported to by via input_via status node_type option choice lane " +
    "slug run cursors drop add at_steps route workflow memory sha256 artifact unkept deferred contested head " +
    "replaced_by branch path repo base execution created_at updated_at started_at finished_at").split(" "),
);

export function maskOf(label: string): string {
  return `\${${label.replace(/[{}]/g, "")}}${MARK}`;
}

/** A label as people are shown it. */
export function secretName(label: string): string {
  return label.replace(/(?:~\w+)?(?:#\w+)?$/, "");
}

/** The secrets that a record is the first to hold. */
export function secretsIn(run: Run, record: Pick<JournalRecord, "state" | "change">): Secrets | undefined {
  const { state, change } = record;
  const known = new Set(Object.values(run.state.local?.secrets ?? {}));
  const found: Secrets = {};
  const note = (name: string, value: Json): void => {
    if (typeof value === "object") {
      return Object.entries(value ?? {}).forEach(([key, inner]) => note(`${name}.${key}`, inner));
    }
    if (typeof value === "boolean" || value === "" || known.has(value)) return;
    if (typeof value === "string" && (value.includes(MARK) || value.includes("${env."))) return;
    known.add(value);
    found[`${name}#${(run.world.now() % 36 ** 4).toString(36)}${known.size}`] = value;
  };
  const noteCredentials = (path: string, name: string, value: Json): void =>
    credentialsIn(path, value, namesCredential(name)).forEach(([path, text]) => note(path, text));
  const noteInputs = (inputs: Values, specs: Record<string, InputSpec> | undefined): void => {
    for (const [name, value] of Object.entries(inputs)) {
      const marked = own(specs, name)?.secret;
      if (marked ?? namesCredential(name)) note(`inputs.${name}`, value);
      else if (marked === undefined) noteCredentials(`inputs.${name}`, name, value);
    }
  };

  if (state) noteInputs(state.inputs, run.plan.files[run.plan.main].inputs);
  for (const frame of Object.values(state?.frames ?? change?.frames ?? {})) {
    if (frame) noteInputs(frame.inputs, run.plan.files[frame.workflow]?.inputs);
  }
  const frozen = Object.entries(state?.parent?.outer.steps ?? {}) as [string, { outputs?: Values }][];
  for (const [path, entry] of [...frozen, ...Object.entries(state?.steps ?? change?.steps ?? {})]) {
    for (const [name, value] of Object.entries(entry?.outputs ?? {})) {
      const node = findPlace(run, path)?.node;
      const marked = node && "secret_outputs" in node && node.secret_outputs?.includes(name);
      if (marked) note(`steps.${path}.outputs.${name}`, value);
      else noteCredentials(`steps.${path}.outputs.${name}`, name, value);
    }
  }
  // These are noted only once a record holds them.
  const all = Object.entries(withForms({ ...envSecrets(run), ...run.state.local?.secrets, ...found }));
  const unseen = all.filter(([, value]) => !known.has(value));
  const text = unseen.length ? JSON.stringify(record) : "";
  const likely = Object.fromEntries(
    unseen.filter(([, value]) => text.includes(JSON.stringify(String(value)).slice(1, -1))),
  );
  if (Object.keys(likely).length) {
    replaceSecrets(likely, record as Json, (label) => (note(label.replace(/#\w+$/, ""), likely[label]), ""));
  }
  return Object.keys(found).length ? found : undefined;
}

/** A record, a state or any part of one, with its secrets masked. */
export function mask<T>(secrets: Secrets | undefined, value: T): T {
  return secrets && Object.keys(secrets).length ? replaceSecrets(secrets, value as Json, maskOf) as T : value;
}

/** A state as it may be shown, or left where others can read it. */
export function maskedState({ local, ...state }: State): State {
  return mask(local?.secrets, state);
}

/** Puts back the values that this checkout knows. */
export function unmask(secrets: Secrets | undefined, value: Json): Json {
  return mapStrings(value, (text) => {
    if (!text.includes(MARK)) return text;
    const [label] = labelsIn(text);
    if (label && text === maskOf(label)) return own(secrets, label) ?? text;
    return text.replace(MASK, (masked, label) => String(own(secrets, label) ?? masked));
  });
}

/** The labels of the masks in a value. */
export function labelsIn(value: Json): string[] {
  const labels = new Set<string>();
  mapStrings(value, (text) => {
    if (text.includes(MARK)) { for (const [, label] of text.matchAll(MASK)) labels.add(label); }
    return null;
  });
  return [...labels];
}

/** Text for a lead or a person, with the name of each secret in place of its value. */
export function conceal(run: Run, text: string): string {
  return concealThese(run.state.local?.secrets, text, isSensitive);
}

/** A worker is given the inputs and outputs that its step cites, but no credential that only scripts were to get. */
export function concealFromWorker({ state, plan }: Run, text: string): string {
  const isForScripts = (name: string, value: string | number): boolean =>
    name.startsWith("env.") && plan.env.includes(name.slice(4)) && isSensitive(name, value);
  return concealThese(state.local?.secrets, text, isForScripts);
}

/** Text for a file that git may track, or that is about to be cut short. It need not have been recorded yet. */
export function redactText(run: Run, text: string): string {
  return concealThese(withForms({ ...envSecrets(run), ...run.state.local?.secrets }), text, isSensitive);
}

/** Some secrets, after the other spellings of each. */
function withForms(secrets: Secrets): Secrets {
  const forms: Secrets = {};
  for (const [label, value] of Object.entries(secrets)) {
    if (formIn(label) || !isSensitive(secretName(label), value)) continue;
    for (const [form, text] of Object.entries(encodingsOf(String(value)))) {
      forms[label.replace(/(?:#\w+)?$/, `~${form}$&`)] = text;
    }
  }
  return { ...forms, ...secrets };
}

/** Which other spelling of its value a label stands for, if any. */
export function formIn(label: string): string | undefined {
  return /~(\w+)(?:#\w+)?$/.exec(label)?.[1];
}

/** A short value of a variable that is merely cited, such as `staging`, is more likely a word than a secret. */
function isSensitive(name: string, value: string | number): boolean {
  return !name.startsWith("env.") || namesCredential(name.slice(4)) ||
    String(value).length >= SHORTEST_UNIQUE;
}

function concealThese(secrets: Secrets | undefined, text: string, wanted: typeof isSensitive): string {
  const chosen = Object.entries(secrets ?? {}).filter(([label, value]) => wanted(secretName(label), value));
  if (!chosen.length) return text;
  return replaceSecrets(Object.fromEntries(chosen), text, (label) => `\${${secretName(label)}}`) as string;
}

/** The variables that the workflow cites, and those that are credentials by their name or their shape. */
function envSecrets({ plan, world, state }: Run): Secrets {
  const secrets: Secrets = {};
  const isCredential = (name: string): boolean =>
    namesCredential(name) ||
    (/UR[LI]$|ur[li]$|PROXY$|proxy$/.test(name) && holdsPassword(world.env(name) ?? ""));
  for (const name of [...plan.env, ...world.envNames?.().filter(isCredential) ?? []]) {
    const value = world.env(name)?.trim() ?? "";
    const shortest = plan.env.includes(name) ? SHORTEST_SECRET : SHORTEST_CREDENTIAL;
    // What a person typed as an ordinary input is no secret for being in a variable too.
    const typed = !namesCredential(name) && Object.values(state.inputs).includes(value) &&
      value.length < SHORTEST_UNIQUE;
    if (value.length >= shortest && !typed && !/^(?:true|false)$/i.test(value)) {
      secrets[`env.${name}`] = value;
    }
  }
  return secrets;
}

function replaceSecrets(secrets: Secrets, whole: Json, replace: (label: string) => string): Json {
  const labels = new Map(Object.entries(secrets).map(([label, value]) => [String(value), label]));
  const values = [...labels.keys()].sort((a, b) => b.length - a.length);
  const long = values.filter(({ length }) => length > LONGEST_PATTERN);
  const patterns = values.slice(long.length).filter(({ length }) => length >= SHORTEST_SECRET)
    .map((value) => {
      const literal = escapeRegExp(value);
      return value.length < SHORTEST_UNIQUE ? `(?<![a-zA-Z0-9])${literal}(?![a-zA-Z0-9])` : literal;
    });
  const pattern = new RegExp([MASK.source, ...patterns].join("|"), "g");
  const inText = (text: string): string =>
    long.reduce((rest, value) => rest.replaceAll(value, () => replace(labels.get(value)!)), text).replace(
      pattern,
      (found) => labels.has(found) ? replace(labels.get(found)!) : found,
    );
  const visit = (value: Json, key: string, isValue: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, key, isValue));
    if (isValues(value)) {
      if (!isValue && (key === "workflow" || key === "memory" || key === "proof" || key === "shown")) {
        return value;
      }
      return mapValues(value, (item, name) => visit(item, name, isValue || VALUE_FIELDS.has(name)));
    }
    const label = isValue ? labels.get(String(value)) : undefined;
    if (label && (String(value).length >= SHORTEST_SECRET || secretName(label).endsWith(`.${key}`))) {
      return replace(label);
    }
    if (typeof value !== "string" || (!isValue && STRUCTURE.has(key))) return value;
    // What a condition saw is cut short, so part of a secret could pass.
    return inText(key === "why" && !isValue ? value.replace(/ \(saw .*/s, "") : value);
  };
  return visit(whole, "", false);
}
