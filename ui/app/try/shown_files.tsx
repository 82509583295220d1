import type { ReactNode } from "react";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { Markdown } from "../parts/markdown.tsx";
import { baseName } from "../parts/words.ts";
import { artifactsOf, Part } from "../watch/facts.tsx";

/** The files that a gate shows or its prompt names, as the walk has written them. */
export function ShownFiles(
  { simulation: { run, world }, step, prompt }: { simulation: Simulation; step: string; prompt: string },
): ReactNode {
  const named = artifactsOf(run).filter((path) => prompt.includes(path));
  const paths = [...new Set([...Object.keys(run.entry(step)?.shown ?? {}), ...named])];
  return paths.length > 0 && (
    <Part title="Under review">
      {paths.map((path) => {
        const text = world.files.copy().read(path);
        return (
          <details key={path} className="shown-file" open={paths.length <= 2}>
            <summary title={path}>{baseName(path)}</summary>
            {text === undefined
              ? <p className="hint">No step of this walk has written it.</p>
              : /\.md$/i.test(path)
              ? <Markdown text={text} />
              : <p className="written">{text}</p>}
          </details>
        );
      })}
    </Part>
  );
}
