/**
 * The control for a value of any shape. Lists, maps and groups hold further controls.
 *
 * @module
 */
import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isValues, type Json, own, type Values } from "../../../engine/base/json.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { asList, asMaps } from "../../diagram/diagram.ts";
import { keyOf, mapAt, valueAt } from "../../diagram/levels.ts";
import { followInput, followOutput, renameOption } from "../../edit/rename.ts";
import { freeId, newBranch } from "../../edit/steps.ts";
import { renameKey, setAt } from "../../edit/values.ts";
import { childOf } from "../build/placeholders.ts";
import { IconButton } from "../parts/controls.tsx";
import { labelOfKey } from "../parts/words.ts";
import { CheckControl, newCommandCheck } from "./checks.tsx";
import { closedChoices, openChoices } from "./choices.ts";
import { CommandInput } from "./command_input.tsx";
import { useForm } from "./context.ts";
import { defaultIn, helpFor } from "./help.ts";
import { NameInput, Select, TemplateInput, ValueInput } from "./inputs.tsx";
import { type Shape, shapeOf } from "./shape.ts";

export interface ControlProps {
  /** The key of the language that the value is under. Empty under a key that the author chose. */
  name: string;
  label: string;
  path: DocumentPath;
  shape: Shape;
  /** Emptying it leaves empty text, rather than removing the key. */
  keep?: boolean;
  /** What applies when there is no value. */
  fallback?: string;
  /** What it is for, shown while it is empty and has no fallback. */
  hint?: string;
}

const LONG_TEXT = ["instruction", "prompt"];
const CODE = [
  "when",
  "command",
  "setup",
  "artifact",
  "show",
  "show_if_present",
  "reads",
  "cwd",
  "questions_artifact",
  "inputs_file",
];

export function Control(props: ControlProps): ReactNode {
  const { name, label, path, shape, keep, fallback, hint } = props;
  const form = useForm();
  const value = valueAt(form.analysis.document, path);
  const set = (value: Json | undefined): void => form.set(path, value ?? (keep ? "" : undefined));
  const nested = typeof value === "object" && value !== null;

  if (name === "run" && Array.isArray(value ?? [])) {
    const onChange = (words: string[]): void => form.set(path, words.length || keep ? words : undefined);
    return <CommandInput label={label} words={asList(value).map(toText)} onChange={onChange} />;
  }
  if (path.at(-3) === "options" && (name === "id" || name === "input") && !nested) {
    return <OptionName {...props} />;
  }
  if (shape.kind === "check" && isValues(value)) return <CheckControl {...props} shape={shape} />;
  if (shape.kind === "list" && (shape.alone ? !isValues(value) : Array.isArray(value ?? []))) {
    return <ListControl {...props} shape={shape} />;
  }
  if (shape.kind === "map" && isValues(value ?? {})) return <MapControl {...props} shape={shape} />;
  if (shape.kind === "group" && isValues(value ?? {})) return <GroupControl {...props} shape={shape} />;
  if (shape.kind === "flag") {
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={value === true}
        onChange={(event) => set(event.target.checked || undefined)}
      />
    );
  }
  const values = shape.kind === "choice" ? shape.values : closedChoices(form, name, path);
  if (values && !nested) {
    const blank = keep ? undefined : fallback ? `Default (${fallback})` : "Not set";
    return <Select label={label} value={toText(value)} values={values} blank={blank} onChange={set} />;
  }
  // A value of the wrong shape is shown as it is, beside the linter's complaint.
  if (shape.kind !== "text" || nested) {
    return <ValueInput label={label} value={value} placeholder={fallback ?? hint} onChange={set} />;
  }
  return (
    <TemplateInput
      label={label}
      text={toText(value)}
      look={LONG_TEXT.includes(name) && path.length === form.step.length + 1 ||
          name === "description" && path.length === 1
        ? "long"
        : CODE.includes(name)
        ? "code"
        : undefined}
      placeholder={fallback ?? (name === "skill" ? "Pick an installed skill" : hint)}
      choices={openChoices(form, name)}
      onChange={(text) => set(text || undefined)}
    />
  );
}

/** An option's id, or the name of the output that holds its text. Conditions, prompts and scenarios cite both. */
function OptionName({ name, label, path }: ControlProps): ReactNode {
  const form = useForm();
  const from = toText(valueAt(form.analysis.document, path));
  const gate = path.slice(0, -3);
  const names = asMaps(valueAt(form.analysis.document, path.slice(0, -2))).map((option) => option[name]);
  const rename = (to: string): void => {
    // A name that another option has too still means that one.
    if (!from || !to || names.filter((other) => toText(other) === from).length > 1) {
      form.set(path, to || undefined);
    } else if (name === "id") {
      form.rename({ kind: "option", from, to }, (draft) => renameOption(draft, gate, from, to));
    } else {
      form.rename(
        { kind: "output", from, to },
        (draft) => (setAt(draft, path, to), followOutput(draft, gate, from, to)),
      );
    }
  };
  return (
    <NameInput
      label={label}
      name={from}
      taken={name === "id" ? names : []}
      optional={name === "input" ? "A name, to ask for text too" : undefined}
      onRename={rename}
    />
  );
}

export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="add" aria-label={`Add to ${label}`} onClick={onClick}>
      <Plus aria-hidden />Add
    </button>
  );
}

function ListControl(
  { name, label, path, shape: { item, alone }, keep, hint }: ControlProps & { shape: { kind: "list" } },
): ReactNode {
  const form = useForm();
  const value = valueAt(form.analysis.document, path);
  const items = asList(value);
  const change = (alter: (items: Json[]) => void): void =>
    form.edit((draft) => {
      const list = asList(valueAt(draft, path));
      alter(list);
      setAt(draft, path, list.length || keep ? list : undefined);
    });
  const add = (): void =>
    change((list) => {
      // The route without a condition stays last.
      if (name === "routes" && list.length) list.splice(-1, 0, { when: "", to: "end" });
      else list.push(newItem(name, item, asMaps(list)));
    });

  if (alone && !Array.isArray(value) && name !== "needs") {
    return (
      <div className="row top">
        <Control name={name} label={label} path={path} shape={item} keep={keep} hint={hint} />
        {value !== undefined && <IconButton icon={Plus} label={`Add to ${label}`} onClick={add} />}
      </div>
    );
  }
  return (
    <div className="stack tight">
      {items.map((_, index) => {
        const own = `${label} ${index + 1}`;
        const at = Array.isArray(value) ? [...path, index] : path;
        const raise = (): void => change((list) => list.splice(index - 1, 2, list[index], list[index - 1]));
        return (
          <div key={index} className={["group", "map", "check"].includes(item.kind) ? "entry" : "row top"}>
            <Control name={name} label={own} path={at} shape={item} keep />
            <div className="entry-tools">
              <IconButton
                icon={X}
                label={`Remove ${own}`}
                onClick={() =>
                  change((list) =>
                    list.splice(index, 1)
                  )}
              />
              {item.kind === "group" && index > 0 && (
                <IconButton icon={ArrowUp} label={`Move ${own} up`} onClick={raise} />
              )}
            </div>
          </div>
        );
      })}
      <AddButton label={label} onClick={add} />
    </div>
  );
}

function newItem(name: string, item: Shape, others: Values[]): Json {
  if (name === "branches") return newBranch(freeId("branch", others));
  if (name === "checks") return newCommandCheck();
  if (name === "guarantees") return { gate: "", before: "" };
  if (item.kind !== "group") return "";
  const id = freeId(name.replace(/s$/, ""), others);
  const required = Object.keys(item.fields).filter((key) => item.fields[key].required);
  return Object.fromEntries(
    required.map((key) => [key, key === "id" ? id : key === "to" ? "end" : labelOfKey(id)]),
  );
}

function MapControl(
  { name, label, path, shape: { item }, keep }: ControlProps & { shape: { kind: "map" } },
): ReactNode {
  const form = useForm();
  const { document, sources } = form.analysis;
  const keys = Object.keys(mapAt(document, path) ?? {});
  // Entries that were there already start folded.
  const [known, setKnown] = useState(keys.length);
  if (known > keys.length) setKnown(keys.length);
  const add = (key: string): void =>
    form.edit((draft) => setAt(draft, [...path, key], item.kind === "group" ? {} : ""));
  const remove = (key: string): void =>
    form.edit((draft) =>
      keys.length > 1 ? setAt(draft, [...path, key], undefined) : setAt(draft, path, keep ? {} : undefined)
    );

  const rename = (from: string, to: string): void => {
    const change = (draft: Values): void => renameKey(mapAt(draft, path)!, from, to);
    if (keyOf(path) !== "inputs") return form.edit(change);
    form.rename({ kind: "input", from, to }, (draft) => (change(draft), followInput(draft, from, to)));
  };

  // A built-in and a called workflow say which names they take.
  const step = mapAt(document, form.step) ?? {};
  const callee = path.at(-1) === "with" ? toText(step.call) : String(path.at(-1));
  const expected = name === "with"
    ? own(sources.builtins, callee)?.args
    : name === "inputs"
    ? mapAt(childOf(form.analysis, step)?.value, ["inputs"])
    : undefined;
  return (
    <div className="stack tight grow">
      {keys.map((key, index) => {
        const nameInput = (
          <NameInput
            label={`${label} ${index + 1} name`}
            name={key}
            taken={keys}
            onRename={(to) => rename(key, to)}
          />
        );
        const control = <Control name="" label={`${label} ${key}`} path={[...path, key]} shape={item} keep />;
        const removal = <IconButton icon={X} label={`Remove ${label} ${key}`} onClick={() => remove(key)} />;
        return item.kind === "group"
          ? (
            <div key={index} className="entry">
              <details className="grow" open={index >= known}>
                <summary className="clip">
                  <strong>{key}</strong> {toText(valueAt(document, [...path, key, "description"]))}
                </summary>
                <div className="stack tight">{nameInput}{control}</div>
              </details>
              {removal}
            </div>
          )
          : <div key={index} className="pair">{nameInput}{control}{removal}</div>;
      })}
      <div className="row wrap chips">
        {Object.keys(expected ?? {}).filter((key) => !keys.includes(key)).map((key) => (
          <button
            key={key}
            type="button"
            className="chip"
            onClick={() => add(key)}
          >
            <Plus aria-hidden />
            {key}
          </button>
        ))}
        <AddButton
          label={label}
          onClick={() => add(freeId("name", keys.map((id) => ({ id }))).replace("-", "_"))}
        />
      </div>
    </div>
  );
}

function GroupControl(
  { label, path, shape: { fields } }: ControlProps & { shape: { kind: "group" } },
): ReactNode {
  return (
    <div className="group">
      {Object.entries(fields).filter(([key]) => key !== "steps").map((
        [key, { schema, required, description }],
      ) => (
        <div key={keyOf([...path, key])} title={helpFor(key, description)}>
          <span aria-hidden>{labelOfKey(key)}</span>
          <Control
            name={key}
            label={`${label} ${key}`}
            path={[...path, key]}
            shape={shapeOf(schema)}
            keep={required}
            fallback={defaultIn(description)}
            hint={helpFor(key, description)}
          />
        </div>
      ))}
    </div>
  );
}
