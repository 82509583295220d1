import type { ReactNode } from "react";
import { own, type Values } from "../../../engine/base/json.ts";
import { mapAt } from "../../diagram/levels.ts";
import { setAt } from "../../edit/values.ts";
import { useForm } from "./context.ts";
import { Control, type ControlProps } from "./control.tsx";
import { Section } from "./fields.tsx";
import { Select } from "./inputs.tsx";

const COMMAND = "Run a command";

export function newCommandCheck(): Values {
  return { run: ["npm", "test"] };
}

/** One of a step's checks: a command, or a built-in with its arguments. */
export function CheckControl({ label, path, shape }: ControlProps & { shape: { kind: "check" } }): ReactNode {
  const { analysis: { document, sources }, edit } = useForm();
  const check = mapAt(document, path) ?? {};
  const chosen = "run" in check ? COMMAND : Object.keys(check)[0] ?? "";
  const names = Object.keys(sources.builtins).filter((name) => sources.builtins[name].kind === "check");
  const choose = (name = COMMAND): void => {
    // What was given for an argument that the new check takes too, such as `path`, stays.
    const given = mapAt(check, [chosen]) ?? {};
    const args = Object.entries(own(sources.builtins, name)?.args ?? {})
      .filter(([key, { required }]) => required || key in given).map(([key]) => [key, given[key] ?? ""]);
    edit((draft) =>
      setAt(draft, path, name === COMMAND ? newCommandCheck() : { [name]: Object.fromEntries(args) })
    );
  };
  return (
    <div className="stack tight grow">
      <Select label={label} value={chosen} values={[COMMAND, ...names]} onChange={choose} />
      {chosen === COMMAND
        ? (
          <Section
            path={path}
            fields={shape.fields}
            keys={Object.keys({ ...shape.fields, ...check })}
            within={label}
          />
        )
        : Object.keys(check).map((name) => (
          <div key={name} className="stack tight">
            <small className="hint">{own(sources.builtins, name)?.summary}</small>
            <Control
              name="with"
              label={`${label} arguments`}
              path={[...path, name]}
              shape={{ kind: "map", item: { kind: "any" } }}
              keep
            />
          </div>
        ))}
    </div>
  );
}
