import { useSyncExternalStore } from "react";

export const VIEWS = ["workflows", "build", "try", "watch"] as const;

export type View = typeof VIEWS[number];

/** `subject` is a workflow's path, or a run's slug and then the path of what is looked at in it. */
export function linkTo(view: View, subject = ""): string {
  return `#/${view}${subject && `/${subject.split("/").map(encodeURIComponent).join("/")}`}`;
}

/** With `replace`, the back button passes over the place that is left. */
export function go(view: View, subject?: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, "", linkTo(view, subject));
  else location.hash = linkTo(view, subject);
  // The browser's own event comes later, which would draw one frame of the old view with the new state.
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The view is in the address, so that reloading and the back button work. */
export function useRoute(): { view: View; subject: string } {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const [, name, ...rest] = hash.split("/");
  const subject = new URLSearchParams(`s=${rest.join("/")}`).get("s")!;
  return { view: VIEWS.find((view) => view === name) ?? "workflows", subject };
}

function subscribe(changed: () => void): () => void {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}
