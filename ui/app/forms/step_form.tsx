import { CopyPlus, CornerDownRight, Layers, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { safeParse } from "valibot";
import { isValues, own } from "../../../engine/base/json.ts";
import { describeMarks } from "../../../engine/workflow/overlays/marks.ts";
import type { Node, OverlayMarks } from "../../../engine/workflow/plan.ts";
import { NODE_SCHEMAS } from "../../../engine/workflow/schema/schema.ts";
import type { Fields } from "../../../engine/workflow/schema/schema_parts.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import type { Card } from "../../diagram/diagram.ts";
import { mapAt, typeOf } from "../../diagram/levels.ts";
import { renameStep } from "../../edit/rename.ts";
import { changeType } from "../../edit/steps.ts";
import { renameKey } from "../../edit/values.ts";
import { Complaints } from "../build/problems.tsx";
import { lookOf, opens, TYPES } from "../canvas/looks.ts";
import { Button, IconButton, Notice } from "../parts/controls.tsx";
import { useForm } from "./context.ts";
import { Section } from "./fields.tsx";
import { NameInput } from "./inputs.tsx";

/** What a step is about comes first. */
const LEADING = ["instruction", "prompt", "run", "call", "with", "workflow", "over", "skill"];

type StepKey = { [Type in Node["type"]]: keyof typeof NODE_SCHEMAS[Type]["fields"] }[Node["type"]];

const TITLES = ["Result", "Flow", "Failure", "Name"] as const;

/** Where in the form each key goes, in order. `main` is the top, and `apart` has a control of its own. */
const SECTION_OF: Record<StepKey, typeof TITLES[number] | "main" | "apart"> = {
  ...all("apart", "id", "type", "steps"),
  ...all(
    "main",
    "instruction",
    "inputs",
    "skill",
    "agent",
    "model",
    "tools",
    "execution",
    "isolate",
    "confirm",
  ),
  ...all(
    "main",
    "run",
    "command",
    "setup",
    "cwd",
    "env",
    "paths",
    "stdin",
    "sandbox",
    "poll",
    "call",
    "with",
    "prompt",
    "options",
    "show",
    "show_if_present",
  ),
  ...all("main", "sections", "questions_artifact", "context", "batch_size", "presentation", "discuss"),
  ...all("main", "workflow", "branches", "join", "on_branch_fail"),
  ...all("main", "over", "as", "concurrency", "on_item_fail", "separate_runs"),
  ...all("Result", "outputs", "artifact", "checks", "cache"),
  ...all("Flow", "needs", "if_succeeded", "next", "routes", "when", "max_visits", "on_exhausted"),
  ...all("Failure", "retries", "backoff", "timeout", "on_fail"),
  ...all("Name", "label", "phase", "ui"),
};

function all<Section extends string, Key extends StepKey>(
  section: Section,
  ...keys: Key[]
): Record<Key, Section> {
  return Object.fromEntries(keys.map((key) => [key, section])) as Record<Key, Section>;
}

function keysIn(section: string): string[] {
  return Object.entries(SECTION_OF).filter(([, one]) => one === section).map(([key]) => key);
}

interface Props {
  card: Card;
  onOpen(): void;
  onDuplicate(): void;
  onRemove(): void;
  /** Takes back what the edited overlay did to the step. */
  onReset(): void;
}

function faultOfId(id: string): string {
  const { issues } = safeParse(NODE_SCHEMAS.agent.fields.id.schema, id);
  return issues ? `An id is ${issues[0].expected}` : "";
}

export function StepForm({ card, onOpen, onDuplicate, onRemove, onReset }: Props): ReactNode {
  const { analysis, step: path, edit, rename } = useForm();
  const { overlay, ...step } = card.step!;
  const marks: OverlayMarks | undefined = isValues(overlay) ? overlay : undefined;
  const summary = own(analysis.sources.builtins, toText(step.call))?.summary;
  const { icon: Icon, tone, name } = lookOf(step);
  const fields: Fields = own<{ fields: Fields }>(NODE_SCHEMAS, typeOf(step))?.fields ?? {};
  const inDag = card.track.order === "needs";
  const applies = (key: string): boolean => {
    if (Object.hasOwn(step, key)) return true;
    if (key === "needs" || key === "if_succeeded") return inDag;
    // A script has `run` or command lines, so each is offered until the other is written.
    if (["command", "setup", "paths"].includes(key) && step.run) return false;
    if (key === "run" && (step.command ?? step.setup)) return false;
    if (key === "next") return !inDag && !step.routes && (step.type !== "gate" || Boolean(step.when));
    return key !== "routes" && key !== "ui" && Object.hasOwn(fields, key);
  };
  const main = [...new Set([...LEADING, ...Object.keys(fields), ...Object.keys(step)])]
    .filter((key) => applies(key) && (own(SECTION_OF, key) ?? "main") === "main");
  const shown = [...main, ...TITLES.flatMap(keysIn)].filter((key) => key !== "branches");
  const placed = new Set(shown.flatMap((key) => analysis.problemsIn([...path, key])));
  const branch = (): void =>
    edit((draft) => {
      const written = mapAt(draft, path)!;
      const to = written.next ?? "end";
      renameKey(written, "next", "routes");
      written.routes = [{ when: `\${steps.${written.id}.status} == done`, to }, { to: "end" }];
    });

  return (
    <>
      <div className="pane-head">
        <span className="tile" data-tone={tone}>
          <Icon aria-hidden />
        </span>
        <div className="grow step-name">
          <h2 className="unseen">{name} step</h2>
          <select
            aria-label="Step type"
            value={typeOf(step)}
            onChange={({ target }) =>
              edit((draft) => changeType(mapAt(draft, path)!, target.value as Node["type"]))}
          >
            {Object.entries({ ...TYPES, [typeOf(step)]: lookOf(step) }).map(([type, look]) => (
              <option key={type} value={type}>{look.name}</option>
            ))}
          </select>
          <NameInput
            label="Step id"
            name={toText(step.id)}
            taken={card.track.steps.map(({ step }) => step.id)}
            tidy={(typed) => typed.toLowerCase().replace(/\s+/g, "-")}
            faultOf={faultOfId}
            onRename={(to) =>
              rename({ kind: "step", from: toText(step.id), to }, (draft) => renameStep(draft, path, to))}
          />
        </div>
        <IconButton icon={CopyPlus} label="Duplicate step" onClick={onDuplicate} />
        <IconButton icon={Trash2} label="Delete step" onClick={onRemove} />
      </div>
      <div className="pane-body form">
        <Section path={path} fields={fields} keys={main} always={step.type === "interview" ? [] : LEADING}>
          {marks && (
            <Notice tone="grey" icon={Layers}>
              <p>
                This step is{" "}
                {describeMarks(marks).replace(/\S*\//g, "")}.{marks.removed && " It is always skipped."}
              </p>
              {[marks.removed, ...marks.changed ?? []].includes(analysis.edited) && (
                <Button onClick={onReset}>{marks.removed ? "Bring it back" : "Reset"}</Button>
              )}
            </Notice>
          )}
          {summary && <p className="hint">{summary}.</p>}
          <Complaints
            problems={analysis.problemsIn(path).filter((problem) => !placed.has(problem) && !step.branches)}
          />
          {opens(step) && <Button icon={CornerDownRight} onClick={onOpen}>Open its steps</Button>}
        </Section>
        {TITLES.map((title) => (
          <Section
            key={title}
            title={title}
            path={path}
            fields={fields}
            keys={keysIn(title).filter(applies)}
            always={["next", "needs"]}
          >
            {title === "Flow" && applies("next") && (
              <button type="button" className="add aside" onClick={branch}>Route by condition</button>
            )}
          </Section>
        ))}
      </div>
    </>
  );
}
