import type { Imported } from "../../../engine/operations/self_serve/archive.ts";
import type { Promoted } from "../../../engine/operations/self_serve/tiers.ts";
import type {
  Answer,
  CodeChange,
  Controlled,
  Figures,
  KeptList,
  Refused,
  RunControl,
  RunFile,
  RunRequest,
  RunRow,
  RunView,
  Save,
  Saved,
  Started,
  Starters,
  StepTexts,
} from "../../protocol.ts";
import type { Workspace } from "../../workspace.ts";

/** A value with a stamp of its version. The value is left out for a caller that gave that stamp. */
export interface Stamped<T> {
  stamp: string;
  value?: T;
}

/** Where the page's files are: behind `maestro ui`, in a folder that the person picked, or nowhere. */
export interface PageHost {
  kind: "server" | "folder" | "none";
  workspace(since?: string): Promise<Stamped<Workspace>>;
  save(save: Save): Promise<Saved>;
  runs?: RunReader;
  kept?: KeptStore;
  /** Only the server has the engine's driver and store. */
  engine?: PageEngine;
}

/** Holds what was typed, beyond this browser and this port. */
export interface KeptStore {
  list(): Promise<KeptList>;
  store(list: KeptList): Promise<void>;
}

export interface RunReader {
  list(): Promise<RunRow[]>;
  view(slug: string, since?: string): Promise<Stamped<RunView>>;
  step(slug: string, step: string): Promise<StepTexts>;
  file(slug: string, path: string): Promise<RunFile>;
}

export interface PageEngine {
  start(request: RunRequest): Promise<Started>;
  control(slug: string, wish: RunControl): Promise<Controlled>;
  /** The code that the gate at a step is about. */
  changes(slug: string, step: string): Promise<CodeChange[]>;
  figures(slug: string): Promise<Figures>;
  answer(slug: string, answer: Answer): Promise<void>;
  /** A zip of the self-serve tier. */
  exportAll(): Promise<Blob>;
  import(file: File, accepted: string[]): Promise<Imported | Refused>;
  promote(ids: string[], accepted: string[]): Promise<Promoted[] | Refused>;
  starters(): Promise<Starters>;
  /** Installs the pack for these harnesses. */
  install(harnesses: string[]): Promise<void>;
}
