import type { ReactNode } from "react";
import { NODE_SCHEMAS } from "../../../engine/workflow/schema/schema.ts";
import type { Loop } from "../../diagram/diagram.ts";
import { pathOf } from "../../diagram/levels.ts";
import { capLoop } from "../../edit/steps.ts";
import { Complaints } from "../build/problems.tsx";
import { count } from "../parts/words.ts";
import { useForm } from "./context.ts";
import { Section } from "./fields.tsx";
import { ValueInput } from "./inputs.tsx";

/** How often a loop may go round, whichever of its steps holds the cap. */
export function LoopCap({ loop: { cap, capped, steps } }: { loop: Loop & { cap: string } }): ReactNode {
  const { analysis, edit } = useForm();
  const path = pathOf(capped.key);
  const passes = Number(cap);
  return (
    <Section
      title="Limit"
      path={path}
      fields={NODE_SCHEMAS.gate.fields}
      keys={["on_exhausted"]}
      always={["on_exhausted"]}
    >
      <div className="field">
        <div className="field-head">
          <span>Passes at most</span>
        </div>
        <ValueInput
          label="Passes at most"
          value={capped.step!.max_visits}
          placeholder={cap}
          onChange={(value) => edit((draft) => capLoop(draft, steps, value), `cap ${steps[0].key}`)}
        />
        {passes >= 1 && (
          <small className="hint">
            {capped.title} runs at most {count(passes, "time")} in all
            {capped === steps[0] && `: once, and ${count(passes - 1, "more time")} by this line`}.
          </small>
        )}
        <Complaints problems={analysis.problemsIn([...path, "max_visits"])} />
      </div>
    </Section>
  );
}
