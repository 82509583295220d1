import { closeCompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { type ReactNode, type RefObject, useLayoutEffect, useRef } from "react";

interface Props {
  text: string;
  label: string;
  className: string;
  /** Read once. */
  extensions: Extension;
  onChange(text: string): void;
  view?: RefObject<EditorView | undefined>;
}

/** Marks a transaction that brings the editor in step with the workflow, as opposed to typing. */
const FROM_OUTSIDE = Annotation.define<true>();

/** CodeMirror, showing `text`. It keeps no history, since undo belongs to the workflow as a whole. */
export function Editor({ text, label, className, extensions, onChange, view: outer }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const inner = useRef<EditorView>(undefined);
  const view = outer ?? inner;
  const changed = useRef(onChange);
  changed.current = onChange;

  useLayoutEffect(() => {
    const state = EditorState.create({
      doc: text,
      extensions: [
        extensions,
        keymap.of([...completionKeymap, ...defaultKeymap]),
        tooltips({ position: "fixed" }),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions[0].annotation(FROM_OUTSIDE)) changed.current(state.doc.toString());
        }),
      ],
    });
    const made = view.current = new EditorView({ state, parent: element.current! });
    return () => made.destroy();
  }, []);

  useLayoutEffect(() => {
    const shown = view.current!.state.doc.toString();
    if (shown === text) return;
    // Replacing only what differs keeps the cursor and the scroll position.
    let [from, tail] = [0, 0];
    const shorter = Math.min(shown.length, text.length);
    while (from < shorter && shown[from] === text[from]) from++;
    while (tail < shorter - from && shown.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: shown.length - tail, insert: text.slice(from, text.length - tail) };
    view.current!.dispatch({ changes, annotations: FROM_OUTSIDE.of(true) });
    closeCompletion(view.current!);
  }, [text]);

  return <div ref={element} className={className} />;
}
