/**
 * Where in a workflow the person is: which container is open, what is selected, and how they got there.
 *
 * @module
 */
import { create } from "zustand";
import type { DocumentPath, Problem } from "../../../engine/workflow/problem.ts";
import { go } from "../route.ts";

export interface EditorPlace {
  file: string;
  /** The path of the open container; empty at the top. */
  level: DocumentPath;
  /** The key of a card or a link. */
  selected?: string;
  /** The subworkflow steps that led to this file, outermost first. */
  callers: { file: string; level: DocumentPath; selected?: string }[];
  /** One to lead the person to, as soon as the file is open. */
  problem?: Problem;
}

const usePlaces = create<{ place?: EditorPlace }>(() => ({}));

export function usePlace(file: string): EditorPlace {
  const place = usePlaces((places) => places.place);
  return place?.file === file ? place : { file, level: [], callers: [] };
}

export function moveTo(place: EditorPlace): void {
  usePlaces.setState({ place });
  go("build", place.file);
}
