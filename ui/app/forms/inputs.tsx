/**
 * The controls that hold one value.
 *
 * @module
 */
import {
  autocompletion,
  type Completion,
  type CompletionSource,
  currentCompletions,
  startCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder as placeholderText } from "@codemirror/view";
import { type ReactNode, useRef, useState } from "react";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { type Json, tryParseJson } from "../../../engine/base/json.ts";
import { same } from "../../edit/changes.ts";
import { inline } from "../../edit/render.ts";
import { completePlaceholders, HIGHLIGHT_PLACEHOLDERS, placeholdersAt } from "../build/placeholders.ts";
import { Editor } from "../parts/editor.tsx";
import { useForm } from "./context.ts";

interface TextProps {
  label: string;
  text: string;
  onChange(text: string): void;
  look?: "long" | "code";
  placeholder?: string;
  /** Whole values to pick from. Anything else may still be typed. */
  choices?: () => Completion[];
}

const ESCAPE_CLOSES_ONLY_THE_LIST = Prec.highest(EditorView.domEventHandlers({
  keydown(event, { state }) {
    if (event.key === "Escape" && currentCompletions(state).length) event.stopPropagation();
  },
}));

/** Text in which placeholders stand out and complete. */
export function TemplateInput(
  { label, text, onChange, look, placeholder = "", choices }: TextProps,
): ReactNode {
  const form = useForm();
  const latest = useRef({ form, choices });
  latest.current = { form, choices };
  const pick: CompletionSource = ({ state, pos }) => {
    const options = latest.current.choices?.();
    const typed = state.doc.toString();
    if (!options || typed.includes("$")) return null;
    // With a value already picked, the others are still on offer.
    const filter = !options.some(({ label }) => label === typed);
    return { from: 0, to: Math.max(pos, typed.length), options, filter };
  };
  const names = (): Completion[] => placeholdersAt(latest.current.form.analysis, latest.current.form.step);
  const extensions = [
    ESCAPE_CLOSES_ONLY_THE_LIST,
    EditorView.lineWrapping,
    HIGHLIGHT_PLACEHOLDERS,
    placeholderText(placeholder),
    autocompletion({ override: [completePlaceholders(names), pick], icons: false }),
    look === "long" ? [] : keymap.of([{ key: "Enter", run: () => true }]),
    choices ? EditorView.domEventHandlers({ click: (_, view) => void startCompletion(view) }) : [],
  ];
  return (
    <Editor
      text={text}
      label={label}
      className={`template ${look ?? ""}`}
      extensions={extensions}
      onChange={onChange}
    />
  );
}

interface ValueProps extends Omit<TextProps, "text" | "onChange"> {
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

/** Any value, on one line: text as it is, and a number, list or map as YAML has it. */
export function ValueInput({ value, onChange, ...rest }: ValueProps): ReactNode {
  // What was typed stays while it means the value, so that "[a, " is not tidied under the cursor.
  const [typed, setTyped] = useState<string>();
  const text = typed !== undefined && same(parseValue(typed) ?? "", value ?? "") ? typed : spellValue(value);
  return (
    <TemplateInput {...rest} text={text} onChange={(text) => (setTyped(text), onChange(parseValue(text)))} />
  );
}

function parseValue(text: string): Json | undefined {
  if (!text) return undefined;
  const json = tryParseJson(text);
  if (json !== undefined && (typeof json !== "number" || String(json) === text)) return json;
  return (/^[[{]/.test(text) ? readDocument("", text).value : undefined) ?? text;
}

function spellValue(value: Json | undefined): string {
  if (value === undefined || value === null || value === "") return "";
  if (typeof value !== "string") return inline(value, "yaml", false);
  return parseValue(value) === value ? value : JSON.stringify(value);
}

interface NameProps {
  label: string;
  name: string;
  taken: Json[];
  /** Lets it be empty, and is shown while it is. */
  optional?: string;
  /** Makes a name of what was typed. */
  tidy?(typed: string): string;
  /** Why a name will not do. */
  faultOf?(name: string): string;
  onRename(name: string): void;
}

/** A name that others refer to. It changes on Enter or on leaving, since half a name might be another's. */
export function NameInput({ label, name, taken, optional, tidy, faultOf, onRename }: NameProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const wanted = typed === undefined ? name : tidy?.(typed.trim()) ?? typed.trim();
  const refusal = wanted === name
    ? ""
    : !wanted && !optional
    ? "Give a name"
    : taken.includes(wanted)
    ? `"${wanted}" is taken`
    : faultOf?.(wanted) ?? "";
  const commit = (): void => {
    if (wanted !== name && !refusal) onRename(wanted);
    setTyped(undefined);
  };
  return (
    <input
      aria-label={label}
      aria-invalid={Boolean(refusal)}
      spellCheck={false}
      placeholder={optional}
      value={typed ?? name}
      ref={(input) => input?.setCustomValidity(refusal)}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        const command = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
        if ((event.key === "Enter" || command === "s") && event.currentTarget.reportValidity()) commit();
        if (typed === undefined || (command !== "z" && event.key !== "Escape")) return;
        // The name is not in the workflow yet, whose own undo would take back some other edit.
        event.stopPropagation();
        event.preventDefault();
        setTyped(undefined);
      }}
    />
  );
}

interface SelectProps {
  label: string;
  value: string;
  values: string[];
  /** What no value means. Without it, one must be chosen. */
  blank?: string;
  onChange(value: string | undefined): void;
}

/** A value that is none of `values` is still shown, so that opening a form never changes anything. */
export function Select({ label, value, values, blank, onChange }: SelectProps): ReactNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      {(blank !== undefined || !value) && <option value="">{blank}</option>}
      {[...new Set([...values, value])].filter(Boolean).map((one) => <option key={one}>{one}</option>)}
    </select>
  );
}
