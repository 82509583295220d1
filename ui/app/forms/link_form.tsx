import { MoveRight, Plus, RotateCcw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { NODE_SCHEMAS } from "../../../engine/workflow/schema/schema.ts";
import { toText } from "../../../engine/workflow/templates/template.ts";
import type { Link, LinkKind } from "../../diagram/diagram.ts";
import type { Point } from "../../diagram/geometry.ts";
import { pathOf } from "../../diagram/levels.ts";
import { retarget } from "../../edit/steps.ts";
import { Button, IconButton } from "../parts/controls.tsx";
import { PaneHead } from "../parts/pane_head.tsx";
import { useForm } from "./context.ts";
import { Section } from "./fields.tsx";
import { Select } from "./inputs.tsx";
import { LoopCap } from "./loop_cap.tsx";
import { shapeOf } from "./shape.ts";

const NAMES: Record<LinkKind, string> = {
  start: "Start",
  next: "Next step",
  route: "Route",
  option: "Gate option",
  on_fail: "On failure",
  on_exhausted: "When the cap is reached",
  needs: "Dependency",
};

const { fields: GATE } = NODE_SCHEMAS.gate;

export function LinkForm(
  { link, onInsert, onRemove }: { link: Link; onInsert(at: Point): void; onRemove(): void },
): ReactNode {
  const { edit } = useForm();
  const { kind, from, to, at, loop } = link;
  const list = shapeOf(GATE[kind === "option" ? "options" : "routes"].schema);
  const fields = list.kind === "list" && list.item.kind === "group" ? list.item.fields : {};
  const ids = from.track.steps.map(({ step }) => toText(step.id));
  return (
    <>
      <PaneHead
        icon={loop ? RotateCcw : MoveRight}
        tone={loop ? "pink" : "grey"}
        kind={NAMES[kind]}
        title={`${from.title} to ${to.title}`}
      >
        {kind !== "start" && <IconButton icon={Trash2} label="Delete link" onClick={onRemove} />}
      </PaneHead>
      <div className="pane-body form">
        {kind === "route" || kind === "option"
          ? (
            <Section
              path={[...pathOf(from.key), ...at.slice(0, 2)]}
              fields={fields}
              keys={Object.keys(fields)}
              always={["when", "input"]}
            />
          )
          : (
            <label className="form-section stack tight">
              <span>Leads to</span>
              <Select
                label="Leads to"
                value={to.step ? toText(to.step.id) : to.title}
                values={kind === "start" || kind === "needs" ? ids : [...ids, "end", "abort"]}
                onChange={(target) => edit((draft) => retarget(draft, link, target!))}
              />
            </label>
          )}
        {kind === "on_fail" && (
          <p className="form-section hint">
            Followed when {from.title} fails{from.step?.type === "script" && ", with any exit code but 0"}.
          </p>
        )}
        {loop?.cap !== undefined && <LoopCap loop={loop} />}
        <div className="form-section">
          <Button
            icon={Plus}
            onClick={({ currentTarget }) => onInsert(currentTarget.getBoundingClientRect())}
          >
            Insert a step here
          </Button>
        </div>
      </div>
    </>
  );
}
