import { useEffect, useReducer } from "react";
import type { Analysis } from "./analysis.ts";

const TYPING_PAUSE_MS = 400;

/** Proves a workflow's guarantees once the typing pauses, since that takes longer than linting. */
export function useProofs(analysis: Analysis): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!analysis.awaitsProof) return;
    const timer = setTimeout(() => (analysis.prove(), redraw()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [analysis]);
}
