import type { ReactNode } from "react";
import { Verbatim } from "../parts/controls.tsx";

/** The page never does a run's work: a lead does. */
export function HowToContinue({ slug }: { slug: string }): ReactNode {
  return (
    <section className="stack tight">
      <h3 className="eyebrow">To continue it</h3>
      <p className="hint">Send this to your coding agent (in Codex, $maestro):</p>
      <Verbatim label="Request" text={`/maestro ${slug}`} />
    </section>
  );
}
