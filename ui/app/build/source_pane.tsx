import { autocompletion } from "@codemirror/autocomplete";
import { indentLess, indentMore } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, useEffect, useRef } from "react";
import { Editor } from "../parts/editor.tsx";
import type { Analysis } from "./analysis.ts";
import type { Range } from "./source_text.ts";
import { completePlaceholders, HIGHLIGHT_PLACEHOLDERS, placeholdersAt } from "./placeholders.ts";
import { wordProblem } from "./problems.tsx";

interface Props {
  analysis: Analysis;
  /** The text of the selected step or link. */
  chosen?: Range;
  /** Changes when the selection does, and then the pane scrolls to it. */
  selection?: string;
  /** A new object moves the cursor there. */
  jump?: Range;
  onChange(text: string): void;
  onCursor(offset: number): void;
}

const COLOURS = HighlightStyle.define([
  { tag: [tags.propertyName, tags.definition(tags.propertyName)], color: "var(--blue)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.labelName, tags.typeName, tags.special(tags.string)], color: "var(--pink)" },
  { tag: [tags.separator, tags.punctuation, tags.bracket], color: "var(--muted)" },
]);

const choose = StateEffect.define<Range | undefined>();

const CHOSEN_LINES = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lines, { effects, changes, newDoc }) {
    const effect = effects.find((effect) => effect.is(choose));
    if (!effect) return lines.map(changes);
    if (!effect.value) return Decoration.none;
    const [first, last] = [effect.value.from, effect.value.to].map((offset) => newDoc.lineAt(offset).number);
    const mark = Decoration.line({ class: "chosen" });
    return Decoration.set(
      Array.from({ length: last - first + 1 }, (_, n) => mark.range(newDoc.line(first + n).from)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A wrapped line goes on under its own indentation, so that the structure stays visible. */
const HANGING_INDENT = EditorView.decorations.compute(
  ["doc"],
  ({ doc }) =>
    Decoration.set(Array.from({ length: doc.lines }, (_, index) => {
      const { from, text } = doc.line(index + 1);
      return Decoration.line({ attributes: { style: `--hang:${/^ */.exec(text)![0].length + 2}` } }).range(
        from,
      );
    })),
);

/** The text of the workflow, in step with the canvas both ways. */
export function SourcePane(props: Props): ReactNode {
  const { analysis, chosen, selection, jump, onChange } = props;
  const view = useRef<EditorView>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    const editor = view.current!;
    if (editor.state.doc.length !== analysis.source.text.length) return;
    const diagnostics = analysis.problemsIn([]).map((problem) => (
      { ...analysis.source.rangeAt(problem), severity: problem.level, message: wordProblem(problem) }
    ));
    editor.dispatch(setDiagnostics(editor.state, diagnostics), { effects: choose.of(chosen) });
  }, [analysis, analysis.problems, selection]);

  useEffect(() => {
    if (!chosen || view.current!.hasFocus) return;
    view.current!.dispatch({ effects: EditorView.scrollIntoView(chosen.from, { y: "start", yMargin: 160 }) });
  }, [selection]);

  useEffect(() => {
    if (!jump || jump.to > view.current!.state.doc.length) return;
    view.current!.focus();
    view.current!.dispatch({
      selection: { anchor: jump.from, head: jump.to },
      effects: EditorView.scrollIntoView(jump.from, { y: "center" }),
    });
  }, [jump]);

  const names = (offset: number) =>
    placeholdersAt(latest.current.analysis, latest.current.analysis.stepAt(offset));
  const extensions = [
    lintGutter(),
    lineNumbers(),
    yaml(),
    syntaxHighlighting(COLOURS),
    HIGHLIGHT_PLACEHOLDERS,
    CHOSEN_LINES,
    HANGING_INDENT,
    EditorView.lineWrapping,
    autocompletion({ override: [completePlaceholders(names)], icons: false }),
    keymap.of([...searchKeymap, { key: "Tab", run: indentMore, shift: indentLess }]),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((one) => one.isUserEvent("select"))) {
        latest.current.onCursor(state.selection.main.head);
      }
    }),
  ];
  return (
    <Editor
      text={analysis.source.text}
      label="Workflow source"
      className="source"
      extensions={extensions}
      onChange={onChange}
      view={view}
    />
  );
}
