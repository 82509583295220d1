import { type ReactNode, useState } from "react";
import type { AskAction } from "../../../engine/run/actions.ts";
import type { Answer } from "../../protocol.ts";
import { attempt } from "../parts/overlays.tsx";
import { Gate, GateInput } from "./gate.tsx";
import { Interview } from "./interview.tsx";

interface Props {
  question: AskAction;
  onAnswer(answer: Answer): unknown;
  children?: ReactNode;
}

/** The form for anything that a run asks of a person. */
export function Question({ question, onAnswer, children }: Props): ReactNode {
  const [busy, setBusy] = useState(false);
  const send = (answer: Answer): void => {
    setBusy(true);
    attempt(() => onAnswer(answer)).then(() => setBusy(false));
  };
  switch (question.action) {
    case "ask_gate":
      return <Gate question={question} busy={busy} onAnswer={send}>{children}</Gate>;
    case "ask_input":
      return <GateInput question={question} busy={busy} onAnswer={send}>{children}</GateInput>;
    default:
      return <Interview question={question} busy={busy} onAnswer={send} />;
  }
}
