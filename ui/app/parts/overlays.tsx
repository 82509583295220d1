import { CircleAlert, CircleCheck, type LucideIcon, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { describeForPage } from "../../wording.ts";
import type { Point } from "../../diagram/geometry.ts";
import type { Tone } from "../canvas/looks.ts";
import { Button, IconButton, Notice } from "./controls.tsx";

const useOverlays = create<{ dialog?: ReactNode; toast?: { text: string; failed: boolean } }>(() => ({}));

/** Shows a `Dialog` or `Menu` in place of any other. */
export function show(dialog: ReactNode): void {
  useOverlays.setState({ dialog });
}

export function dismiss(): void {
  // Closing it natively gives the focus back to where it was.
  document.querySelector("dialog")?.close();
  show(undefined);
}

export function toast(text: string, failed = false): void {
  const shown = { text, failed };
  useOverlays.setState({ toast: shown });
  const clear = (): void => useOverlays.setState(({ toast }) => toast === shown ? { toast: undefined } : {});
  // A failure stays until the person has gone on to something else.
  const clearAtNextAct = (): void => {
    for (const act of ["pointerdown", "keydown"]) addEventListener(act, clear, { once: true, capture: true });
  };
  setTimeout(failed ? clearAtNextAct : clear, 3500);
}

/** Runs what a click started, and tells the person if it fails. */
export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) toast(describeForPage(error), true);
  }
}

export function Overlays(): ReactNode {
  const { dialog, toast } = useOverlays();
  return (
    <>
      {dialog}
      <div className="toasts" role="status">
        {toast && (
          <div className="toast" data-tone={toast.failed ? "red" : "green"}>
            {toast.failed ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
            {toast.text}
          </div>
        )}
      </div>
    </>
  );
}

interface DialogProps {
  title: string;
  wide?: boolean;
  /** The words on the main button. Without it there is only Close. */
  action?: string;
  /** The words on the button that closes it and does nothing. */
  decline?: string;
  /** Closes the dialog unless it throws, or gives another to show. */
  onSubmit?(): ReactNode | void | Promise<ReactNode | void>;
  buttons?: ReactNode;
  children: ReactNode;
}

export function Dialog(
  { title, wide, action, decline = action ? "Cancel" : "Close", onSubmit, buttons, children }: DialogProps,
): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const [failure, setFailure] = useState<string>();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => {
    element.current!.showModal();
    element.current!.querySelector<HTMLElement>(".dialog-body :is(input, textarea, select)")?.focus();
  }, []);
  const submit = async (): Promise<void> => {
    setBusy(true);
    try {
      const next = await onSubmit?.();
      dismiss();
      if (next) show(next);
    } catch (error) {
      setFailure(describeForPage(error));
    }
    setBusy(false);
  };
  return (
    <dialog
      ref={element}
      className="dialog"
      data-wide={wide || undefined}
      aria-label={title}
      onCancel={dismiss}
    >
      <form onSubmit={(event) => (event.preventDefault(), submit())}>
        <header>
          <h2>{title}</h2>
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </header>
        <div className="dialog-body">
          {children}
          {failure && (
            <Notice tone="red" icon={CircleAlert}>
              <p>{failure}</p>
            </Notice>
          )}
        </div>
        <footer>
          <Button onClick={dismiss}>{decline}</Button>
          {buttons}
          {action && <Button type="submit" look="primary" disabled={busy}>{action}</Button>}
        </footer>
      </form>
    </dialog>
  );
}

export interface MenuItem {
  name: string;
  purpose?: string;
  icon: LucideIcon;
  tone: Tone;
  choose(): void;
}

/** A list of choices at a point on the screen. */
export function Menu({ label, at, items }: { label: string; at: Point; items: MenuItem[] }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const menu = element.current!;
    menu.showModal();
    menu.style.left = `${Math.min(at.x, innerWidth - menu.offsetWidth - 8)}px`;
    menu.style.top = `${Math.max(8, Math.min(at.y, innerHeight - menu.offsetHeight - 8))}px`;
  }, [at]);
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    const { nextElementSibling, previousElementSibling } = target as HTMLElement;
    const next = key === "ArrowDown" ? nextElementSibling : key === "ArrowUp" ? previousElementSibling : null;
    (next as HTMLElement | null)?.focus();
  };
  return (
    <dialog
      ref={element}
      className="menu"
      aria-label={label}
      onCancel={dismiss}
      onKeyDown={onKeyDown}
      onMouseDown={({ target }) => target === element.current && dismiss()}
    >
      {items.map(({ name, purpose, icon: Icon, tone, choose }) => (
        <button key={name} type="button" onClick={() => (dismiss(), choose())}>
          <span className="tile" data-tone={tone}>
            <Icon aria-hidden />
          </span>
          <strong>{name}</strong>
          <small>{purpose}</small>
        </button>
      ))}
    </dialog>
  );
}
