import type { ReactNode } from "react";
import { own, type Values } from "../../../engine/base/json.ts";
import type { InputSpec } from "../../../engine/workflow/plan.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";

interface Props {
  specs: Record<string, InputSpec>;
  /** As typed. The engine gives each its type, as it does for `--input`. */
  values: Values;
  /** What a simulation takes for those left empty. */
  madeUp?: Values;
  onChange(values: Values): void;
}

const HOW_TO_TYPE: Partial<Record<InputSpec["type"], string>> = {
  list: "a, b, c",
  json: "JSON",
  number: "A number",
};

/** A field for each input of a workflow. One left empty takes its default. */
export function InputsForm({ specs, values, madeUp = {}, onChange }: Props): ReactNode {
  return Object.entries(specs).filter(([name]) => name !== "slug").map(([name, spec]) => {
    const { [name]: _, ...others } = values;
    const required = spec.required && spec.default === undefined;
    const shared = {
      value: toText(own(values, name)),
      onChange: ({ target: { value } }: { target: { value: string } }) =>
        onChange(value ? { ...others, [name]: value } : others),
    };
    const fallback = toText(own(madeUp, name) ?? spec.default) || HOW_TO_TYPE[spec.type];
    return (
      <label key={name} className="stack tight input">
        <span>{name}{required && <small>required</small>}</span>
        {spec.type === "boolean"
          ? (
            <select {...shared}>
              <option value="">{fallback && `Default (${fallback})`}</option>
              <option>true</option>
              <option>false</option>
            </select>
          )
          : <textarea rows={1} placeholder={fallback} aria-required={required} {...shared} />}
        {spec.description && <small className="hint">{spec.description}</small>}
      </label>
    );
  });
}
