import { Download, FileWarning, FolderOpen, Upload } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { PACKAGE_WORKFLOWS, SELF_SERVE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import { FileButtons } from "../build/toolbar.tsx";
import { CAN_OPEN_FOLDER, pickFolder } from "../hosts/folder.ts";
import { Button, Notice, Search } from "../parts/controls.tsx";
import { reportingErrors, show } from "../parts/overlays.tsx";
import { download, pickFile } from "../parts/transfer.ts";
import { switchHost, useProject, useTexts } from "../project.ts";
import { Import } from "./dialogs.tsx";
import { TIER_NAMES, useListing } from "./listing.ts";
import { StartingPoints } from "./starters.tsx";
import { surveyOf, unsurveyed } from "./survey.ts";
import { WorkflowRow } from "./workflow_row.tsx";

const TIERS = [
  {
    tier: "self-serve",
    folder: SELF_SERVE_WORKFLOWS,
    about: "Anyone may add one. Found first, and run with limits.",
  },
  { tier: "package", folder: PACKAGE_WORKFLOWS, about: "Reviewed and trusted." },
] as const;

/** Until `lint`, the rows lack their problems and cannot be started. */
export function LibraryView({ lint, onStarted }: { lint: boolean; onStarted(): void }): ReactNode {
  const { kind, engine } = useProject((project) => project.host);
  const { unreadable } = useProject((project) => project.workspace);
  const texts = useTexts();
  const listing = useListing();
  const [query, setQuery] = useState("");
  const rows = useMemo(() => lint ? surveyOf(listing, texts) : listing.map(unsurveyed), [
    texts,
    listing,
    lint,
  ]);

  return (
    <div className="library">
      <div className="row">
        <h1 className="grow">Workflows</h1>
        {rows.length > 6 && <Search label="Find a workflow" query={query} onChange={setQuery} />}
        <FileButtons />
      </div>
      {kind === "none" && (
        <Notice tone="accent" icon={FolderOpen}>
          <p>
            {CAN_OPEN_FOLDER
              ? "Open a project's folder to edit its workflows in place and look at its runs. Until then, Save downloads the file."
              : "This browser cannot open a folder, so Save downloads the file."}
          </p>
          {CAN_OPEN_FOLDER && (
            <Button onClick={() => reportingErrors(async () => switchHost(await pickFolder()))}>
              Open a folder
            </Button>
          )}
        </Notice>
      )}
      {unreadable.length > 0 && (
        <Notice tone="amber" icon={FileWarning}>
          <p>
            Cannot open{" "}
            {unreadable.join(", ")}. A workflow must be UTF-8 text, and not a link to another kind of file or
            out of the project.
          </p>
        </Notice>
      )}
      {engine && !listing.length && <StartingPoints engine={engine} />}
      {TIERS.map(({ tier, folder, about }) => {
        const own = rows.filter(({ listed }) => listed.tier === tier);
        return (
          <section key={tier} className="stack tight" aria-label={TIER_NAMES[tier]}>
            <div className="row tier">
              <h2>{TIER_NAMES[tier]}</h2>
              <p className="hint grow">
                <code>{folder}/</code> {about}
              </p>
              {engine && tier === "self-serve" && (
                <>
                  <Button
                    look="quiet"
                    icon={Upload}
                    onClick={() =>
                      reportingErrors(async () =>
                        show(<Import file={await pickFile(".zip,.json,.yaml,.yml")} />)
                      )}
                  >
                    Import
                  </Button>
                  <Button
                    look="quiet"
                    icon={Download}
                    disabled={!own.length}
                    onClick={() =>
                      reportingErrors(async () => download("workflows.zip", await engine.exportAll()))}
                  >
                    Download all
                  </Button>
                </>
              )}
            </div>
            <ul className="workflows">
              {own.filter(({ listed }) => listed.id.toLowerCase().includes(query.toLowerCase()))
                .map((row) => <WorkflowRow key={row.listed.file} {...row} onStarted={onStarted} />)}
              {!own.length && <li className="hint">None yet.</li>}
            </ul>
          </section>
        );
      })}
    </div>
  );
}
