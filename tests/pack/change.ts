// A small repository, and quick-change played on it.
import { TestProject } from "../support/cli.ts";
import { Lead, packFiles, passingReview } from "./lead.ts";

export function configWith(commands, more = {}) {
  return { "maestro.config.yaml": JSON.stringify({ commands: { root: commands }, ...more }) };
}

/** @param commands The test command, or all of them; without it, none is configured. */
export function repository(commands?, files = {}, more = {}) {
  const config = commands && configWith(typeof commands === "string" ? { test: commands } : commands, more);
  return new TestProject({ ...packFiles(), "notes.txt": "one\n", ...config, ...files }).commit();
}

/** @param change The files that the implementer commits, or a function that plays it. */
export function change(folder, change, parts = {}, slug = "job", force = false) {
  const implement = typeof change === "function" ? change : ({ commit }) => commit(change);
  const players = { implement, review: passingReview, fix: {}, accept: "accept", ...parts };
  return new Lead(folder, slug, players).start("quick-change", { change: "Change it" }, force);
}

/** What the last gate says. */
export async function verdictOn(folder, files, parts = {}, slug = "job") {
  return (await (await change(folder, files, parts, slug)).lead("accept")).prompt;
}

export const NOTES = { "notes.txt": "one\ntwo\n" };
