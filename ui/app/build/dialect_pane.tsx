import { Braces, FileCode2, Languages, Layers } from "lucide-react";
import type { ReactNode } from "react";
import { convertWorkflow } from "../../../engine/workflow/dialects/convert.ts";
import type { Dialect } from "../../../engine/workflow/plan.ts";
import { Button, Empty } from "../parts/controls.tsx";
import { toast } from "../parts/overlays.tsx";
import { baseName } from "../parts/words.ts";
import { createFile, draftOf, setText } from "../project.ts";
import { go } from "../route.ts";
import type { Analysis } from "./analysis.ts";

export const DIALECT_NAMES: Record<Dialect, string> = {
  native: "Native",
  dag: "DAG dialect",
  "json-steps": "JSON step dialect",
};

/** In place of the forms, for text that the canvas cannot edit. */
export function DialectPane(
  { analysis: { file, dialect, sources, problems, inOverlay, document } }: { analysis: Analysis },
): ReactNode {
  if (inOverlay && document) {
    return (
      <Empty icon={Layers} title="This overlay has errors">
        <p>Fix the text, and the canvas and forms return.</p>
      </Empty>
    );
  }
  if (dialect === "native") {
    return (
      <Empty icon={FileCode2} title="This is not valid YAML">
        <p>Fix the text, and the canvas and forms return.</p>
      </Empty>
    );
  }
  const target = file.replace(/\.json$/i, ".yaml");
  const broken = problems.some(({ level }) => level === "error");
  const convert = (): void => {
    if (target !== file && draftOf(target)) {
      return toast(`Cannot convert: there is already a ${target}. Rename one of the two first`, true);
    }
    const text = convertWorkflow(file, sources).text!;
    if (target === file) setText(target, text);
    else createFile(target, text);
    go("build", target);
    toast(`Converted. Nothing is written until you save ${baseName(target)}`);
  };
  return (
    <Empty icon={Braces} title={DIALECT_NAMES[dialect]}>
      <p>
        Edit it as text, and the graph follows. To use the canvas and forms, convert it to the native
        language; it will run the same.
      </p>
      <Button
        look="primary"
        icon={Languages}
        disabled={broken}
        onClick={convert}
      >
        Convert to native
      </Button>
      {broken && <p className="hint">Fix its errors first.</p>}
    </Empty>
  );
}
