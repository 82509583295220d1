import type { ReactNode } from "react";
import { toText } from "../../../engine/workflow/templates/template.ts";
import { asMaps, type Card } from "../../diagram/diagram.ts";
import { keyOf, pathOf, stepsIn } from "../../diagram/levels.ts";
import { editText } from "../../edit/edit.ts";
import { resetStep } from "../../edit/overlay_edits.ts";
import { setAt } from "../../edit/values.ts";
import { FormContext, type FormState } from "../forms/context.ts";
import { LinkForm } from "../forms/link_form.tsx";
import { StepForm } from "../forms/step_form.tsx";
import { WorkflowForm } from "../forms/workflow_form.tsx";
import { reportingErrors } from "../parts/overlays.tsx";
import type { Analysis } from "./analysis.ts";
import { editWorkflow, renameInWorkflow, setSource } from "./edit_file.ts";
import type { Gestures } from "./gestures.tsx";

/** The form of whatever is selected. */
export function Inspector(
  { analysis, gestures, onOpen }: { analysis: Analysis; gestures: Gestures; onOpen(card: Card): void },
): ReactNode {
  const { card, link } = gestures;
  const step = card ?? (link?.from.step ? link.from : link?.to.step ? link.to : undefined);
  const name = (): string =>
    stepsIn(analysis.document!).find(({ path }) => keyOf(path) === step?.key)?.name ?? "";
  const options = asMaps(step?.step?.options).map(({ id }) => toText(id));
  const form: FormState = {
    analysis,
    step: pathOf(step?.key ?? ""),
    edit: (change, field) => reportingErrors(() => editWorkflow(analysis, change, field)),
    rename: (what, change) =>
      reportingErrors(() =>
        renameInWorkflow(analysis, { ...what, file: analysis.file, step: name(), options }, change)
      ),
    set: (path, value) => form.edit((draft) => setAt(draft, path, value), keyOf(path)),
  };
  const remove = (): void => gestures.remove();
  const reset = (): Promise<void> =>
    reportingErrors(() =>
      setSource(analysis, editText(analysis.source.text, (overlay) => resetStep(overlay, name())))
    );
  return (
    <FormContext value={form} key={card?.key ?? link?.key}>
      {card && (
        <StepForm
          card={card}
          onOpen={() => onOpen(card)}
          onDuplicate={() => gestures.duplicate()}
          onRemove={remove}
          onReset={reset}
        />
      )}
      {link && <LinkForm link={link} onInsert={(at) => gestures.insert(link, at)} onRemove={remove} />}
      {!card && !link && <WorkflowForm />}
    </FormContext>
  );
}
