import type { Work } from "./work.ts";

type WorkArgument = { type: "object"; description: string; shape?: Work };

export const ANY_WORK: WorkArgument = { type: "object", description: "The `work` that open_branch gave" };
export const WORK: WorkArgument & { required: true } = { ...ANY_WORK, required: true };
