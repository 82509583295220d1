import type { Imported } from "../../../engine/operations/self_serve/archive.ts";
import type { RunSummary } from "../../../engine/run/history/summary.ts";
import type { Answer, RunFile, RunRequest, RunView, Save, Saved, StepTexts } from "../../protocol.ts";
import type { Workspace } from "../../workspace.ts";

/** A value with a stamp of its version. The value is left out for a caller that gave that stamp. */
export interface Stamped<T> {
  stamp: string;
  value?: T;
}

/** Where the page's files are: behind `maestro ui`, in a folder that the person picked, or nowhere. */
export interface Host {
  kind: "server" | "folder" | "none";
  workspace(since?: string): Promise<Stamped<Workspace>>;
  save(save: Save): Promise<Saved>;
  runs?: RunReader;
  /** Only the server has the engine's driver and store. */
  engine?: Engine;
}

export interface RunReader {
  list(): Promise<RunSummary[]>;
  view(slug: string, since?: string): Promise<Stamped<RunView>>;
  step(slug: string, step: string): Promise<StepTexts>;
  file(slug: string, path: string): Promise<RunFile>;
}

export interface Engine {
  start(request: RunRequest): Promise<{ warnings: string[] }>;
  answer(slug: string, answer: Answer): Promise<void>;
  /** A zip of the self-serve tier. */
  exportAll(): Promise<Blob>;
  import(file: File, force: boolean): Promise<Imported>;
  promote(ids: string[], force: boolean): Promise<void>;
}
