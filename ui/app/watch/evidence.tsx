import type { ReactNode } from "react";
import { normalizeText } from "../../../engine/base/text.ts";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Run } from "../../../engine/run/run.ts";
import { type CodeChange, EVIDENCE_FILE } from "../../protocol.ts";
import { Log } from "../parts/log.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { type Polled, unlessSame, usePolled } from "../parts/polling.ts";
import { host } from "../project.ts";
import { shownAt } from "./facts.tsx";

/** Commits never change, and a gate whose evidence does is asked again. This only catches a late fetch. */
const EVERY_MS = 30_000;

/** The code that a question is about. It is never that of an earlier asking. */
export function useChanges(run: Run, question: AskAction | undefined): Polled<CodeChange[] | undefined> {
  const shown = question ? shownAt(run, question.step) : [];
  const asked = shown.some((path) => EVIDENCE_FILE.test(path)) ? question : undefined;
  return usePolled<CodeChange[] | undefined>(
    asked?.token,
    EVERY_MS,
    async (last) => asked && unlessSame(last, await host().engine?.changes(run.state.slug, asked.step)),
  );
}

/** What was checked in each repository, and what its tests printed. */
export function Evidence({ changes, prompt }: { changes: CodeChange[]; prompt: string }): ReactNode {
  return changes.map(({ path, repo, evidence, log }) => {
    const of = changes.length > 1 ? `: ${repo}` : "";
    // The pack's gates say their evidence in the prompt too, for those who answer in a chat.
    const said = evidence.replaceAll("**", "").split("\n").every((line) => prompt.includes(line.trim()));
    return (
      <div key={path} className="stack evidence">
        <details open={!said}>
          <summary className="eyebrow">Evidence{of}</summary>
          <div className="excerpt" tabIndex={0} role="group" aria-label={`Evidence${of}`}>
            <Markdown text={normalizeText(evidence)} />
          </div>
        </details>
        {log !== undefined && (
          <details open>
            <summary className="eyebrow">Test log{of}</summary>
            <Log text={log} label={`Test log${of}`} />
          </details>
        )}
      </div>
    );
  });
}
