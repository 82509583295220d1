import type { Values } from "../../../engine/base/json.ts";
import { editText } from "../../edit/edit.ts";
import { beforeTyping, draftOf, setText } from "../project.ts";

/**
 * With `field`, the change must set that field outright. It is made to the text as it was before the typing
 * began, so what a value needed on the way, such as quotes for a trailing space, leaves no trace.
 */
export function editFile(path: string, change: (draft: Values) => void, field?: string): void {
  setText(path, editText(beforeTyping(draftOf(path)!, field), change), field);
}
