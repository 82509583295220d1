import { type ReactNode, useState } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Answer } from "../../protocol.ts";
import { reportingErrors } from "../parts/overlays.tsx";
import { type AnswerDraft, changeDraft } from "./answer_draft.ts";
import { Gate, GateInput } from "./gate.tsx";
import { Interview } from "./interview.tsx";

interface Props {
  question: AskAction;
  /** The key under which the answer is kept until it is sent. */
  keptAs: string;
  /** The titles of an interview's questions, by id. */
  titles?: Record<string, string>;
  onAnswer(answer: Answer): unknown;
  /** What the decision covers. */
  children?: ReactNode;
}

export interface FormProps<Q> extends Pick<Props, "keptAs" | "titles" | "children"> {
  question: Q;
  busy: boolean;
  /** `rest` takes what was sent out of the draft, once it is recorded. */
  onAnswer(answer: Answer, rest: (draft: AnswerDraft) => AnswerDraft): void;
}

/** The form for anything that a run asks of a person. */
export function Question({ question, onAnswer, ...props }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const send: FormProps<AskAction>["onAnswer"] = (answer, rest) => {
    setBusy(true);
    reportingErrors(async () => {
      await onAnswer(answer);
      changeDraft(props.keptAs, rest);
    }).then(() => setBusy(false));
  };
  const shared = { ...props, busy, onAnswer: send };
  switch (question.action) {
    case "ask_gate":
      return <Gate question={question} {...shared} />;
    case "ask_input":
      return <GateInput question={question} {...shared} />;
    default:
      return <Interview question={question} {...shared} />;
  }
}
