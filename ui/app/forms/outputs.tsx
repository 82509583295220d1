import { KeyRound, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { readDocument } from "../../../engine/workflow/document/document.ts";
import { isValues, type Json, type Values } from "../../../engine/base/json.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { asList } from "../../diagram/diagram.ts";
import { valueAt } from "../../diagram/levels.ts";
import { same } from "../../edit/changes.ts";
import { followOutput } from "../../edit/rename.ts";
import { inline } from "../../edit/render.ts";
import { freeId } from "../../edit/steps.ts";
import { renameKey, setAt } from "../../edit/values.ts";
import { IconButton } from "../parts/controls.tsx";
import { useForm } from "./context.ts";
import { AddButton } from "./control.tsx";
import { NameInput, Select } from "./inputs.tsx";

const ENUMERATION = "one of";
const TYPES = ["string", "number", "boolean", ENUMERATION, "list", "object", "scalar", "any"];

/** The fields that a step must report. A list of bare names stays one until a type is chosen. */
export function OutputsControl({ path }: { path: DocumentPath }): ReactNode {
  const form = useForm();
  const typed = (value: Json | undefined): Values =>
    isValues(value) ? value : Object.fromEntries(asList(value).map((name) => [toText(name), "scalar"]));
  const outputs = typed(valueAt(form.analysis.document, path));
  const names = Object.keys(outputs);
  const changeIn = (draft: Values, alter: (outputs: Values) => void): void => {
    const before = valueAt(draft, path);
    const after = typed(before);
    alter(after);
    const bare = !isValues(before) && Object.values(after).every((type) => type === "scalar");
    setAt(draft, path, !Object.keys(after).length ? undefined : bare ? Object.keys(after) : after);
  };
  const change = (alter: (outputs: Values) => void): void => form.edit((draft) => changeIn(draft, alter));
  const rename = (from: string, to: string): void =>
    form.rename({ kind: "output", from, to }, (draft) => {
      changeIn(draft, (all) => renameKey(all, from, to));
      followOutput(draft, form.step, from, to);
    });
  const rows = Object.entries(outputs).map(([name, output]) =>
    isValues(output)
      ? { name, type: output.type ?? "scalar", secret: output.secret === true, typeAt: [name, "type"] }
      : { name, type: output, secret: false, typeAt: [name] }
  );
  const add = (): void =>
    change((all) => all[freeId("result", names.map((id) => ({ id }))).replace("-", "_")] = "string");

  return (
    <div className="stack tight">
      {rows.map(({ name, type, secret, typeAt }, index) => (
        <div key={index} className="pair">
          <NameInput
            label={`Output ${index + 1} name`}
            name={name}
            taken={names}
            onRename={(to) => rename(name, to)}
          />
          <div className="stack tight">
            <Select
              label={`Type of ${name}`}
              value={Array.isArray(type) ? ENUMERATION : toText(type)}
              values={TYPES}
              onChange={(to) =>
                change((all) => setAt(all, typeAt, to === ENUMERATION ? ["pass", "fail"] : to))}
            />
            {Array.isArray(type) && (
              <Allowed
                name={name}
                values={type}
                onChange={(values) => form.set([...path, ...typeAt], values)}
              />
            )}
          </div>
          <div className="row top">
            <IconButton
              icon={KeyRound}
              label={`Keep ${name} secret, out of the shared ledger`}
              aria-pressed={secret}
              onClick={() => change((all) => setAt(all, [name], secret ? type : { type, secret: true }))}
            />
            <IconButton
              icon={X}
              label={`Remove output ${name}`}
              onClick={() => change((all) => delete all[name])}
            />
          </div>
        </div>
      ))}
      <AddButton label="Outputs" onClick={add} />
    </div>
  );
}

/** Values between commas. What was typed stays while it means them, as in `ValueInput`. */
function Allowed(
  { name, values, onChange }: { name: string; values: Json[]; onChange(values: Json[]): void },
): ReactNode {
  const [typed, setTyped] = useState("");
  const parse = (text: string): Json[] => asList(readDocument("", `[${text}]`).value ?? text);
  const text = same(parse(typed), values) ? typed : inline(values, "yaml", true).slice(1, -1);
  return (
    <input
      aria-label={`Allowed values of ${name}`}
      placeholder="pass, fail"
      value={text}
      onChange={({ target }) => (setTyped(target.value), onChange(parse(target.value)))}
    />
  );
}
