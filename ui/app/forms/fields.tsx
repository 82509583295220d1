import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { own } from "../../../engine/base/json.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import type { Field, Fields } from "../../../engine/workflow/schema/schema_parts.ts";
import { valueAt } from "../../diagram/levels.ts";
import { Complaints } from "../build/problems.tsx";
import { IconButton } from "../parts/controls.tsx";
import { labelOfKey } from "../parts/words.ts";
import { useForm } from "./context.ts";
import { Control } from "./control.tsx";
import { defaultIn, helpFor } from "./help.ts";
import { OutputsControl } from "./outputs.tsx";
import { type Shape, shapeOf } from "./shape.ts";

interface SectionProps {
  title?: string;
  /** The map that the fields are in. */
  path: DocumentPath;
  fields: Fields;
  /** Those to show, in order. One that `fields` lacks is a key that the language does not know. */
  keys: string[];
  /** Those to show even when they are empty. */
  always?: string[];
  /** The label of the field that the section is part of. */
  within?: string;
  children?: ReactNode;
}

/** The fields that have a value, and a chip for each of the others. */
export function Section(
  { title, path, fields, keys, always = [], within, children }: SectionProps,
): ReactNode {
  const { analysis } = useForm();
  const [opened, setOpened] = useState<string[]>([]);
  const isShown = (key: string): boolean =>
    own(fields, key)?.required || always.includes(key) || opened.includes(key) ||
    valueAt(analysis.document, [...path, key]) !== undefined;
  const open = (key: string, section: Element): void => {
    flushSync(() => setOpened([...opened, key]));
    focusFirstControl(section.querySelector(`[data-field="${key}"]`));
  };
  if (!keys.length && !children) return null;
  return (
    <section className="form-section" aria-label={title}>
      {title && <h3 className="eyebrow">{title}</h3>}
      {children}
      {keys.filter(isShown).map((key) => (
        // Once the person is in a field it stays, even while they have emptied it.
        <div key={key} data-field={key} onFocus={() => opened.includes(key) || setOpened([...opened, key])}>
          <FieldView
            path={[...path, key]}
            field={own(fields, key)}
            within={within}
            onClear={() => setOpened(opened.filter((other) => other !== key))}
          />
        </div>
      ))}
      {!keys.every(isShown) && (
        <div className="row wrap chips">
          {keys.filter((key) => !isShown(key)).map((key) => (
            <button
              key={key}
              type="button"
              className="chip"
              title={helpFor(key, fields[key].description)}
              onClick={({ currentTarget }) => open(key, currentTarget.closest("section")!)}
            >
              <Plus aria-hidden />
              {labelOfKey(key)}
            </button>
          ))}
        </div>
      )}
    </section>
  );
}

export function focusFirstControl(within: Element | null): void {
  within?.querySelector<HTMLElement>(".field :is(.cm-content, input, select, summary, .add)")?.focus();
}

function FieldView(
  { path, field, within, onClear }: { path: DocumentPath; field?: Field; within?: string; onClear(): void },
): ReactNode {
  const form = useForm();
  const name = String(path.at(-1));
  const label = within ? `${within} ${name}` : labelOfKey(name);
  const shape: Shape = field ? shapeOf(field.schema) : { kind: "any" };
  const clear = (): void => {
    form.edit((draft) => delete Object(valueAt(draft, path.slice(0, -1)))[name]);
    onClear();
  };
  return (
    <div className="field" role="group" aria-label={`${label} field`}>
      <div className="field-head">
        <span>{labelOfKey(name)}</span>
        <small className="grow">{helpFor(name, field?.description)}</small>
        {!field?.required && <IconButton icon={X} label={`Clear ${label}`} onClick={clear} />}
      </div>
      {name === "outputs" && field && shape.kind === "any" ? <OutputsControl path={path} /> : (
        <Control
          name={name}
          label={label}
          path={path}
          shape={shape}
          keep={field?.required}
          fallback={field && defaultIn(field.description)}
        />
      )}
      {!within && <Complaints problems={form.analysis.problemsIn(path)} />}
    </div>
  );
}
