import { FlaskConical, PencilRuler } from "lucide-react";
import type { ReactNode } from "react";
import { FileButtons } from "../build/toolbar.tsx";
import { Empty } from "../parts/controls.tsx";
import { baseName } from "../parts/words.ts";
import { go } from "../route.ts";
import { type Listed, TIER_NAMES, useListing } from "./listing.ts";

interface Props {
  view: "build" | "try";
  file: string;
}

function groupOf({ tier, inner }: Listed): string {
  return inner ? `${TIER_NAMES[tier]}, called by other workflows` : TIER_NAMES[tier];
}

export function FilePicker({ view, file }: Props): ReactNode {
  const listing = useListing();
  const known = listing.some((listed) => listed.file === file);
  return (
    <div className={known ? "file-picker" : undefined}>
      {known && <h1 className="unseen">{baseName(file)}</h1>}
      <select
        aria-label="Workflow file"
        value={known ? file : ""}
        onChange={(event) => go(view, event.target.value)}
      >
        {!known && <option value="">Choose a workflow</option>}
        {[...Map.groupBy(listing, groupOf)].map(([group, own]) => (
          <optgroup key={group} label={group}>
            {own.map(({ file, id }) => (
              <option key={file} value={file}>{baseName(file).startsWith(id) ? baseName(file) : id}</option>
            ))}
          </optgroup>
        ))}
      </select>
    </div>
  );
}

/** Build or Try with no workflow open. */
export function NoFile({ view, file }: Props): ReactNode {
  const any = useListing().length > 0;
  return (
    <Empty
      icon={view === "build" ? PencilRuler : FlaskConical}
      title={file ? `There is no ${file}` : view === "build" ? "Build a workflow" : "Try a workflow"}
    >
      <p>
        {view === "build"
          ? "Draw it on a canvas or write it as YAML; each follows the other."
          : "Walk through it with made-up replies. No model is called and no file is touched."}
      </p>
      {any && <FilePicker view={view} file="" />}
      <div className="row">
        <FileButtons />
      </div>
    </Empty>
  );
}
