// The commands that a verdict may rest on. Any agent can edit the config, so its word alone is not enough.
import {
  type BuiltinContext,
  CONFIG_FILE,
  isValues,
  type Json,
  own,
  toText,
  tryGit,
  type Values,
} from "../../../engine/pack.ts";
import { configSection } from "../settings.ts";
import { readStored, writeStored } from "../stored.ts";
import { ROOT } from "./repos.ts";

/** What this checkout alone knows about checks. Git ignores it. */
export const LOCAL_CHECKS = ".maestro/local/checks";

export type RepoCommands = {
  setup: string;
  /** `null`: nobody has said. Empty: there is none. */
  test: string | null;
  contract: string;
  /** Git pathspecs that the tests are known to reach, whatever the command looks like. */
  covers: string[];
};

export function commandsIn(config: Json, repo: string): Values {
  const stored = isValues(config) ? own(configSection(config, "commands"), repo) : undefined;
  return isValues(stored) ? stored : {};
}

export function repoCommands({ setup, test, contract, covers }: Values): RepoCommands {
  return {
    setup: toText(setup),
    test: test === undefined ? null : toText(test),
    contract: toText(contract),
    covers: [covers ?? []].flat().map(toText),
  };
}

export function sameCommands(one: RepoCommands, other: RepoCommands): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function recordOf(repo: string): string {
  return `${LOCAL_CHECKS}/commands-${repo}.json`;
}

export function lastTrusted({ files }: BuiltinContext, repo: string): RepoCommands | undefined {
  return readStored<{ commands: RepoCommands }>(files, recordOf(repo))?.commands;
}

export function trustCommands({ files }: BuiltinContext, repo: string, commands: RepoCommands): void {
  writeStored(files, recordOf(repo), { commands });
}

/**
 * The config's commands if the base commit holds the same, or a person confirmed them, or they are the first that
 * this checkout has seen. Otherwise the last that were.
 */
export async function trustedCommands(
  context: BuiltinContext,
  repo: string,
  base: string,
): Promise<RepoCommands> {
  const configured = repoCommands(commandsIn(context.config, repo));
  const known = lastTrusted(context, repo);
  if (known && sameCommands(known, configured)) return configured;
  // The config of an umbrella is in no commit of its services.
  const committed = await committedCommands(context.root, repo === ROOT ? base : "HEAD", repo);
  const trusted = committed && sameCommands(committed, configured)
    ? configured
    : known && (known.test !== null || !committed)
    ? known
    : committed ?? configured;
  if (context.run && (!known || trusted === configured)) trustCommands(context, repo, trusted);
  return trusted;
}

async function committedCommands(
  root: string,
  commit: string,
  repo: string,
): Promise<RepoCommands | undefined> {
  const { ok, stdout } = await tryGit(root, ".", ["cat-file", "blob", `${commit}:./${CONFIG_FILE}`]);
  const { parse } = await import("yaml");
  try {
    const commands = repoCommands(commandsIn(ok ? parse(stdout, { schema: "failsafe" }) : null, repo));
    return commands.test === null ? undefined : commands;
  } catch {
    // A config that was committed broken vouches for nothing.
    return undefined;
  }
}
