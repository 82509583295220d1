import { type ReactNode, useState } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Answer } from "../../protocol.ts";
import { attempt } from "../parts/overlays.tsx";
import { Gate, GateInput } from "./gate.tsx";
import { Interview } from "./interview.tsx";

interface Props {
  question: AskAction;
  /** Under this name, an answer that is not sent yet is kept while the person looks elsewhere. */
  keptAs?: string;
  onAnswer(answer: Answer): unknown;
  children?: ReactNode;
}

/** The form for anything that a run asks of a person. */
export function Question({ question, keptAs, onAnswer, children }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const send = (answer: Answer): void => {
    setBusy(true);
    attempt(() => onAnswer(answer)).then(() => setBusy(false));
  };
  const shared = { busy, keptAs, onAnswer: send };
  switch (question.action) {
    case "ask_gate":
      return <Gate question={question} {...shared}>{children}</Gate>;
    case "ask_input":
      return <GateInput question={question} {...shared}>{children}</GateInput>;
    default:
      return <Interview question={question} {...shared} />;
  }
}
