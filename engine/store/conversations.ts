import { isValues, tryParseJson } from "../base/json.ts";
import { readText, replaceFile, unlessMissing } from "./disk.ts";
import { type Project, STORE_FOLDER } from "./project.ts";

const CONVERSATION_FORMAT = 1;
const FOLDER = "conversations";

/** What hooks remember of a lead. */
export interface LeadNotes {
  /** The run that it drove last. */
  slug: string;
  /** A hook has seen it about to call `init`, and that call has not come yet. */
  starting?: boolean;
  /** The person has spoken since, so the lead may have other things to do. */
  interrupted?: boolean;
  /** The person's last words, and when they came. */
  said?: { at: number; text: string };
  /** When a hook last saw the person speak, or an agent call Maestro. */
  activeAt?: number;
  /** A result was recorded at a moment when the lead could not be told. */
  behind?: boolean;
  /** Its conversation was summarised, and it has not been reminded of the run yet. */
  compacted?: boolean;
  /** How often it was kept from stopping while the journal stood at `seq`. */
  nudged?: { seq: number; times: number };
  /** The question that a tool call is putting to the person. */
  asking?: { call: string; step: string; token: string; page: number };
  /** The token of the last action whose tool call a hook made. */
  calledFor?: string;
  /** It has been told that the person must let workers into the checkouts' folder. */
  toldOfCheckouts?: boolean;
  /** Which page of a gate's options comes next. */
  turned?: { token: string; page: number };
}

/** What hooks remember of a subagent that has taken up a step. */
export interface WorkerNotes {
  slug: string;
  step: string;
  token: string;
  tools?: string[];
  artifacts: string[];
  skill?: string;
  selfServe?: boolean;
  sentBack?: number;
  /** What was learned when the worker ended, kept until the result reaches the lead. */
  reply?: string;
  model?: string;
  transcript?: string;
}

/**
 * One conversation in a harness. Each agent has a file of its own, since their hooks fire at the same time.
 * All of it is local, and losing it costs the lead a call, no more.
 */
export class Conversation {
  readonly #name: string;

  constructor(readonly project: Project, id: string) {
    this.#name = fileName(id);
  }

  lead(): LeadNotes | undefined {
    return this.#read("lead");
  }

  /** Makes this the one conversation that drives the run. */
  drive(slug: string, change: Partial<LeadNotes>): void {
    const notes = this.lead();
    change = { ...change, activeAt: Date.now() };
    if (notes?.slug === slug) return this.note(change);
    for (const other of this.otherLeadsOf(slug)) other.giveUp(slug);
    this.#write("lead", { interrupted: notes?.interrupted, said: notes?.said, ...change, slug });
  }

  otherLeadsOf(slug: string): Conversation[] {
    return conversationsLeading(this.project, slug).filter((other) => other.#name !== this.#name);
  }

  /** Changes the lead's notes, if it drives a run. */
  note(change: Partial<LeadNotes>): void {
    const notes = this.lead();
    const changed = notes && { ...notes, ...change };
    if (changed && JSON.stringify(changed) !== JSON.stringify(notes)) this.#write("lead", changed);
  }

  worker(agent: string): WorkerNotes | undefined {
    return this.#read(`worker-${fileName(agent)}`);
  }

  workers(): WorkerNotes[] {
    return this.#agents().flatMap((agent) => this.worker(agent) ?? []);
  }

  saveWorker(agent: string, notes: WorkerNotes): void {
    this.#write(`worker-${fileName(agent)}`, notes);
  }

  dropWorker(agent: string): void {
    unlessMissing(() => Deno.removeSync(this.#path(`worker-${fileName(agent)}`)));
  }

  /** Forgets a run. With workers still busy in another, it goes back to leading that one. */
  giveUp(slug: string): void {
    for (const agent of this.#agents()) if (this.worker(agent)?.slug === slug) this.dropWorker(agent);
    const [busy] = this.workers();
    if (busy && !this.otherLeadsOf(busy.slug).length) {
      return this.#write("lead", { slug: busy.slug, interrupted: true });
    }
    const folder = `${this.project.root}/${STORE_FOLDER}/${FOLDER}/${this.#name}`;
    unlessMissing(() => Deno.removeSync(folder, { recursive: true }));
  }

  #agents(): string[] {
    return this.project.files.list(`${STORE_FOLDER}/${FOLDER}/${this.#name}`)
      .flatMap((file) => /^worker-(.+)\.json$/.exec(file)?.[1] ?? []);
  }

  #path(file: string): string {
    return `${this.project.root}/${STORE_FOLDER}/${FOLDER}/${this.#name}/${file}.json`;
  }

  #read<Notes>(file: string): Notes | undefined {
    const stored = tryParseJson(readText(this.#path(file)) ?? "null");
    return isValues(stored) && stored.format === CONVERSATION_FORMAT ? stored as Notes : undefined;
  }

  #write(file: string, notes: LeadNotes | WorkerNotes): void {
    const path = this.project.store(`${FOLDER}/${this.#name}/${file}.json`);
    replaceFile(path, JSON.stringify({ format: CONVERSATION_FORMAT, ...notes }));
  }
}

function conversationsIn(project: Project): Conversation[] {
  return project.files.list(`${STORE_FOLDER}/${FOLDER}`).map((name) => new Conversation(project, name));
}

export function conversationsLeading(project: Project, slug: string): Conversation[] {
  return conversationsIn(project).filter((one) => one.lead()?.slug === slug);
}

/** The notes of the conversations that drive any of these runs. */
export function leadsOf(project: Project, slugs: string[]): LeadNotes[] {
  return conversationsIn(project).flatMap((one) => one.lead() ?? [])
    .filter(({ slug }) => slugs.includes(slug));
}

function fileName(id: string): string {
  return id.replace(/[^\w-]/g, "_").slice(0, 120);
}
