import type { ReactNode } from "react";
import { runFolder } from "../../../engine/run/state.ts";
import type { Simulation } from "../../../engine/simulation/simulation.ts";
import { Markdown } from "../parts/markdown.tsx";
import { baseName } from "../parts/words.ts";
import { artifactsOf, Part } from "../watch/facts.tsx";

/** The files that a gate shows, and the artifacts that its prompt names. */
export function filesUnderReview({ run }: Simulation, step: string, prompt: string): string[] {
  const named = artifactsOf(run).filter((path) => prompt.includes(path));
  return [...new Set([...Object.keys(run.entry(step)?.shown ?? {}), ...named])];
}

/** The run's files and folders that a prompt names, as far as they hold more than made-up text. */
export function filesNamedIn({ run, world }: Simulation, prompt: string): string[] {
  const files = world.files.copy();
  const named = prompt.split(/[\s",]+/).filter((word) => word.startsWith(`${runFolder(run.state.slug)}/`))
    .map((path) => path.replace(/\/$/, ""))
    .flatMap((path) => [path, ...files.list(path).map((name) => `${path}/${name}`)]);
  return [...new Set(named)].filter((path) => files.kind(path) === "file" && !files.isMadeUp(path));
}

/** Files as the walk has written them. They are read from a copy, since reading leaves a trace. */
export function ShownFiles(
  { title, simulation: { world }, paths }: { title: string; simulation: Simulation; paths: string[] },
): ReactNode {
  return paths.length > 0 && (
    <Part title={title}>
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
