import { createContext, useContext } from "react";
import type { Json, Values } from "../../../engine/base/json.ts";
import type { DocumentPath } from "../../../engine/workflow/problem.ts";
import type { Rename } from "../../edit/rename_across.ts";
import type { Analysis } from "../build/analysis.ts";

/** What every field of a form needs. Paths are from the top of the document. */
export interface FormState {
  analysis: Analysis;
  /** The step that the form is about; empty for the workflow itself. */
  step: DocumentPath;
  /** `field` names where the person is typing, so that a burst of keys is undone as one. */
  edit(change: (draft: Values) => void, field?: string): void;
  set(path: DocumentPath, value: Json | undefined): void;
  /** `change` renames it in this workflow. The other files that name it follow. */
  rename(what: Omit<Rename, "file" | "step" | "options">, change: (draft: Values) => void): void;
}

export const FormContext = createContext<FormState>(null!);

export function useForm(): FormState {
  return useContext(FormContext);
}
