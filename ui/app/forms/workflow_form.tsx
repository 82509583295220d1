import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { WORKFLOW } from "../../../engine/workflow/schema/schema.ts";
import { PaneHead } from "../parts/pane_head.tsx";
import { baseName } from "../parts/words.ts";
import { useForm } from "./context.ts";
import { Section } from "./fields.tsx";

const ABOUT = ["name", "description"];
const VALUES = ["inputs", "outputs", "inputs_file"];

/** The keys of the file itself, shown while nothing is selected. */
export function WorkflowForm(): ReactNode {
  const { analysis: { document, file } } = useForm();
  const { fields } = WORKFLOW;
  const rest = Object.keys({ ...fields, ...document }).filter((key) =>
    ![...ABOUT, ...VALUES, "nodes"].includes(key)
  );
  return (
    <>
      <PaneHead icon={Workflow} tone="accent" kind="Workflow" title={baseName(file)} />
      <div className="pane-body form">
        <Section path={[]} fields={fields} keys={ABOUT} always={ABOUT} />
        <Section title="Values" path={[]} fields={fields} keys={VALUES} always={["inputs"]} />
        <Section title="Settings" path={[]} fields={fields} keys={rest} />
      </div>
    </>
  );
}
