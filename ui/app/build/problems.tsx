import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../../../engine/workflow/problem.ts";
import { withoutCommands } from "../../wording.ts";
import type { Mark } from "../canvas/cards.tsx";
import { baseName, count } from "../parts/words.ts";

const LEVELS = {
  error: { tone: "red", icon: CircleAlert },
  warning: { tone: "amber", icon: TriangleAlert },
} as const;

export function wordProblem({ message, suggestion }: Problem): string {
  return withoutCommands(message) + (suggestion ? `. Did you mean "${suggestion}"?` : "");
}

/** Sums problems up by the worst of them. */
export function markOfProblems(problems: Problem[]): Mark | undefined {
  const errors = problems.filter(({ level }) => level === "error");
  const worst = errors.length ? errors : problems;
  return worst.length
    ? { ...LEVELS[worst[0].level], words: count(worst.length, worst[0].level), detail: wordProblem(worst[0]) }
    : undefined;
}

export function Complaints({ problems }: { problems: Problem[] }): ReactNode {
  return problems.map((problem, index) => {
    const { tone, icon: Icon } = LEVELS[problem.level];
    return (
      <p key={index} className="complaint" data-tone={tone}>
        <Icon role="img" aria-label={problem.level} />
        {wordProblem(problem)}
      </p>
    );
  });
}

interface Props {
  file: string;
  problems: Problem[];
  /** The guarantees have yet to be tried. */
  proving: boolean;
  onChoose(problem: Problem): void;
}

/** The strip under the canvas. */
export function ProblemList({ file, problems, proving, onChoose }: Props): ReactNode {
  return (
    <section className="problems" aria-label="Problems">
      {!problems.length && (
        <p className="complaint" data-tone={proving ? "grey" : "green"}>
          <CircleCheck aria-hidden />
          {proving ? "Proving its guarantees…" : "No problems"}
        </p>
      )}
      {problems.map((problem, index) => {
        const { tone, icon: Icon } = LEVELS[problem.level];
        return (
          <button
            key={index}
            type="button"
            className="complaint"
            data-tone={tone}
            onClick={() => onChoose(problem)}
          >
            <Icon role="img" aria-label={problem.level} />
            <span className="grow">{wordProblem(problem)}</span>
            <small>{problem.file === file ? "line " : `${baseName(problem.file)}:`}{problem.line}</small>
          </button>
        );
      })}
    </section>
  );
}
