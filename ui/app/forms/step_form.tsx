import { CopyPlus, CornerDownRight, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { safeParse } from "valibot";
import { own } from "../../../engine/base/json.ts";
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
import { Button, IconButton } from "../parts/controls.tsx";
import { useForm } from "./context.ts";
import { Section } from "./fields.tsx";
import { NameInput } from "./inputs.tsx";

/** What a step is about comes first. */
const LEADING = ["instruction", "prompt", "run", "call", "with", "workflow", "over", "skill"];

const SECTIONS = {
  Result: ["outputs", "artifact", "checks", "cache"],
  Flow: ["needs", "if_succeeded", "next", "routes", "when", "max_visits", "on_exhausted"],
  Failure: ["retries", "backoff", "timeout", "on_fail"],
  Name: ["label", "phase", "ui"],
};

const ELSEWHERE = ["id", "type", "steps", ...Object.values(SECTIONS).flat()];

interface Props {
  card: Card;
  onOpen(): void;
  onDuplicate(): void;
  onRemove(): void;
}

function faultOfId(id: string): string {
  const { issues } = safeParse(NODE_SCHEMAS.agent.fields.id.schema, id);
  return issues ? `An id is ${issues[0].expected}` : "";
}

export function StepForm({ card, onOpen, onDuplicate, onRemove }: Props): ReactNode {
  const { analysis, step: path, edit } = useForm();
  const step = card.step!;
  const { icon: Icon, tone, name } = lookOf(step);
  const fields: Fields = own<{ fields: Fields }>(NODE_SCHEMAS, typeOf(step))?.fields ?? {};
  const inDag = card.track.order === "needs";
  const applies = (key: string): boolean => {
    if (Object.hasOwn(step, key)) return true;
    if (key === "needs") return inDag;
    if (key === "next") return !inDag && !step.routes && (step.type !== "gate" || Boolean(step.when));
    return key !== "routes" && key !== "ui" && Object.hasOwn(fields, key);
  };
  const main = [...new Set([...LEADING, ...Object.keys(fields), ...Object.keys(step)])]
    .filter((key) => applies(key) && !ELSEWHERE.includes(key));
  const shown = [...main, ...Object.values(SECTIONS).flat()].filter((key) => key !== "branches");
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
            onChange={({ target }) => edit((draft) => changeType(mapAt(draft, path)!, target.value))}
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
            onRename={(id) => edit((draft) => renameStep(draft, path, id))}
          />
        </div>
        <IconButton icon={CopyPlus} label="Duplicate step" onClick={onDuplicate} />
        <IconButton icon={Trash2} label="Delete step" onClick={onRemove} />
      </div>
      <div className="pane-body form">
        <Section path={path} fields={fields} keys={main} always={step.type === "interview" ? [] : LEADING}>
          <Complaints
            problems={analysis.problemsIn(path).filter((problem) => !placed.has(problem) && !step.branches)}
          />
          {opens(step) && <Button icon={CornerDownRight} onClick={onOpen}>Open its steps</Button>}
        </Section>
        {Object.entries(SECTIONS).map(([title, keys]) => (
          <Section
            key={title}
            title={title}
            path={path}
            fields={fields}
            keys={keys.filter(applies)}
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
