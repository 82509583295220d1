/**
 * All that a person has chosen and typed towards the answer to one step. It is kept until it is sent or discarded.
 *
 * @module
 */
import type { State } from "../../../engine/run/state.ts";
import { blockQuote, truncate } from "../../../engine/base/text.ts";
import { keep, kept, useKept } from "../parts/kept.ts";

export interface CommentPlace {
  file: string;
  line: number;
  /** Where a passage of several lines begins. */
  firstLine?: number;
  /** The numbers are those of the file before the change. */
  removed?: boolean;
  quote: string;
}

export interface Comment extends CommentPlace {
  id: string;
  text: string;
}

/** The answer to one question of an interview. Text stays while another choice is tried. */
export interface ResponseDraft {
  /** A number is an alternative, counted from 1. */
  choice: "accept" | "assume" | "answer" | "defer" | number;
  answer?: string;
  defer?: string;
}

export interface AnswerDraft {
  /** The option, and the asking of the gate that it was chosen at. */
  picked?: { id: string; token: string };
  text?: string;
  comments?: Comment[];
  responses?: Record<string, ResponseDraft>;
}

const BLANK: AnswerDraft = {};
const LONGEST_QUOTE = 600;

/** The start of the key of each draft of a run. The step's path follows. */
export function draftsOf({ slug, created_at }: State): string {
  return `answer ${slug} ${created_at} `;
}

export function useAnswerDraft(key: string): AnswerDraft {
  return useKept(key, BLANK)[0];
}

export function changeDraft(key: string, change: (draft: AnswerDraft) => AnswerDraft): void {
  const before = kept<AnswerDraft>(key) ?? BLANK;
  const { picked, text, comments = [], responses = {} } = { ...before, ...change(before) };
  const isBlank = !picked && !text && !comments.length && !Object.keys(responses).length;
  keep(key, isBlank ? undefined : { picked, text, comments, responses });
}

export function addComment(key: string, place: CommentPlace): void {
  const comment = {
    ...place,
    quote: truncate(place.quote, LONGEST_QUOTE),
    id: crypto.randomUUID(),
    text: "",
  };
  changeDraft(key, ({ comments = [] }) => ({ comments: [...comments.filter(({ text }) => text), comment] }));
}

/** Without a text, it removes the comment. */
export function editComment(key: string, id: string, text?: string): void {
  changeDraft(key, ({ comments = [] }) => ({
    comments: comments.flatMap((one) => one.id !== id ? [one] : text === undefined ? [] : [{ ...one, text }]),
  }));
}

export function writtenComments({ comments = [] }: AnswerDraft): Comment[] {
  return comments.filter(({ text }) => text.trim())
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

/** `12`, or `12-15`. */
export function linesOf({ firstLine, line }: CommentPlace): string {
  return firstLine && firstLine < line ? `${firstLine}-${line}` : String(line);
}

/** The text and then each comment, under its place and what it quotes, as the next worker reads them. */
export function feedbackOf(draft: AnswerDraft): string {
  const comments = writtenComments(draft).map((comment) => {
    const { file, removed, quote, text } = comment;
    const place = `${file}:${linesOf(comment)}${removed ? " (removed)" : ""}`;
    return [place, quote.trim() && blockQuote(quote.trimEnd()), text.trim()].filter(Boolean).join(
      "\n",
    );
  });
  return [draft.text?.trim(), ...comments].filter(Boolean).join("\n\n");
}
