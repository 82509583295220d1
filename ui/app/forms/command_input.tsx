import { type ReactNode, useState } from "react";
import { same } from "../../edit/changes.ts";
import { parseCommand, spellCommand } from "../../edit/command_line.ts";
import { TemplateInput } from "./inputs.tsx";

interface Props {
  label: string;
  words: string[];
  onChange(words: string[]): void;
}

/** A command on one line. What was typed stays while it means the words, as in `ValueInput`. */
export function CommandInput({ label, words, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const text = same(parseCommand(typed), words) ? typed : spellCommand(words);
  return (
    <div className="stack tight grow">
      <TemplateInput
        label={label}
        text={text}
        look="code"
        placeholder="npm test"
        onChange={(line) => (setTyped(line), onChange(parseCommand(line)))}
      />
      {words[2] === text.trim() && <small className="hint">This needs a shell, so sh runs it.</small>}
    </div>
  );
}
