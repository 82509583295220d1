import { Package } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { MaestroError } from "../../../engine/base/errors.ts";
import { scenarioPathOf } from "../../../engine/simulation/scenario_file.ts";
import { PACKAGE_WORKFLOWS } from "../../../engine/workflow/sources.ts";
import type { Starters } from "../../protocol.ts";
import type { PageEngine } from "../hosts/host.ts";
import { Button } from "../parts/controls.tsx";
import { Dialog, reportingErrors, show, toast } from "../parts/overlays.tsx";
import { bringAlong, createFile, refresh } from "../project.ts";
import { go } from "../route.ts";

/** What a project with no workflows can begin from. */
export function StartingPoints({ engine }: { engine: PageEngine }): ReactNode {
  const [starters, setStarters] = useState<Starters>();
  useEffect(() => void reportingErrors(async () => setStarters(await engine.starters())), [engine]);
  if (!starters) return null;
  return (
    <section className="stack tight" aria-label="Get started">
      <h2>Get started</h2>
      <ul className="workflows">
        <li>
          <span className="tile" data-tone="accent">
            <Package aria-hidden />
          </span>
          <div className="grow">
            <strong>The SDLC pack</strong>
            <p className="hint">
              Workflows that take a change, a bug or a whole feature through tests and review.
            </p>
          </div>
          <Button
            look="primary"
            onClick={() => show(<Install engine={engine} harnesses={starters.harnesses} />)}
          >
            Install
          </Button>
        </li>
        {starters.examples.map((example) => (
          <li key={example.id}>
            <div className="grow">
              <strong>{example.id}</strong>
              <p className="hint">{example.description}</p>
            </div>
            <Button aria-label={`Start from ${example.id}`} onClick={() => startFrom(example)}>
              Start from this
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function startFrom({ id, text, scenarios }: Starters["examples"][number]): void {
  const file = `${PACKAGE_WORKFLOWS}/${id}.yaml`;
  createFile(file, text);
  if (scenarios) {
    createFile(scenarioPathOf(file), scenarios);
    bringAlong(file, [scenarioPathOf(file)]);
  }
  go("build", file);
}

function Install({ engine, harnesses }: { engine: PageEngine; harnesses: Starters["harnesses"] }): ReactNode {
  const [chosen, setChosen] = useState(harnesses.filter(({ detected }) => detected).map(({ name }) => name));
  const install = async (): Promise<void> => {
    if (!chosen.length) throw new MaestroError("usage", "Choose at least one");
    await engine.install(chosen);
    await refresh();
    toast("Installed. Restart your coding agent, so that it finds the new skills");
  };
  return (
    <Dialog title="Install the SDLC pack" action="Install" onSubmit={install}>
      <p>
        This adds its workflows to{" "}
        <code>{PACKAGE_WORKFLOWS}/</code>, and its skills, roles, hooks and permissions to this project's
        settings for:
      </p>
      {harnesses.map(({ name, title }) => (
        <label key={name} className="row">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              setChosen(target.checked ? [...chosen, name] : chosen.filter((one) => one !== name))}
          />
          <span>{title}</span>
        </label>
      ))}
    </Dialog>
  );
}
