// Proposing a repository's commands, and storing them once a person has confirmed exactly those.
import { join } from "pathe";
import {
  type BuiltinContext,
  type BuiltinResult,
  CONFIG_FILE,
  MaestroError,
  own,
} from "../../../engine/pack.ts";
import { decisionOn } from "../decisions.ts";
import type { Work } from "../delivery/work.ts";
import { featureOf } from "../feature.ts";
import { detectCommands } from "./detect_commands.ts";
import { includeFiles, neededFiles } from "./needed_files.ts";
import { repoNamed } from "./repos.ts";
import type { Commands } from "./toolchains.ts";
import {
  commandsIn,
  lastTrusted,
  repoCommands,
  sameCommands,
  trustCommands,
  trustedCommands,
} from "./trusted_commands.ts";

const KINDS = ["setup", "test", "contract"] as const;

/** `copy` names ignored files for `.worktreeinclude`. */
type Proposal = Commands & { copy: string[] };

export function proposalOf(repo: string): string {
  return `commands/${repo}.json`;
}

export async function saveCommands(
  { files, root, exclusive }: BuiltinContext,
  repo: string,
  commands: Record<string, string>,
): Promise<void> {
  const { withCommands } = await import("./config_edit.ts");
  await exclusive("config", () => {
    // `files` would give it without its BOM and line endings.
    const saved = files.hash(CONFIG_FILE) ? Deno.readTextFileSync(join(root, CONFIG_FILE)) : "";
    files.write(CONFIG_FILE, withCommands(saved, repo, commands));
  });
}

export async function proposeCommands(
  args: { repo?: string; work?: Work; test?: string; contract?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<Commands & { confirmed: boolean; summary: string }>> {
  const repo = repoNamed(context.files, args.repo);
  const stored = commandsIn(context.config, repo.name);
  const configured = repoCommands(stored);
  const trusted = await trustedCommands(context, repo.name, args.work?.base ?? "HEAD");
  const isSet = configured.test !== null;
  const confirmed = isSet && sameCommands(configured, trusted);
  const feature = context.run && !confirmed ? featureOf({}, context) : undefined;
  const earlier = args.test ?? args.contract ? feature?.read<Proposal>(proposalOf(repo.name)) : undefined;

  const found = earlier ?? (isSet ? undefined : await detectCommands(context, repo.path));
  const proposal: Proposal = { setup: "", test: "", contract: "", copy: [] };
  for (const kind of KINDS) {
    proposal[kind] = (!earlier && own(stored, kind) !== undefined ? configured[kind] : found?.[kind]) ?? "";
  }
  // Without `work`, the caller has no step for a setup command, so each command must do its own.
  if (!args.work && !isSet && proposal.setup) {
    for (const kind of ["test", "contract"] as const) {
      proposal[kind] &&= `${proposal.setup} && ${proposal[kind]}`;
    }
    proposal.setup = "";
  }
  if (args.test !== undefined) proposal.test = typedCommand(args.test);
  if (args.contract !== undefined) proposal.contract = typedCommand(args.contract);
  if (!confirmed) proposal.copy = await neededFiles(context, repo);
  feature?.write(proposalOf(repo.name), proposal);

  const { copy, ...commands } = proposal;
  // Few repositories have contract tests, and the others' owners would wonder what is meant.
  const shown = KINDS.filter((kind) => kind !== "contract" || commands.contract || trusted.contract);
  const edited = KINDS.filter((kind) => isSet && !confirmed && commands[kind] !== (trusted[kind] ?? ""))
    .map((kind) => `The ${kind} command was: ${trusted[kind] || "(none)"}`);
  const summary = [
    ...shown.map((kind) => `- ${kind}: ${commands[kind] || "(none)"}`),
    ...copy.length ? [`- copy: ${copy.join(", ")} (ignored by git, and copied into each checkout)`] : [],
    ...isSet && !confirmed ? [`${CONFIG_FILE} was edited. ${edited.join("\n")}`.trim()] : [],
  ].join("\n");
  return { outputs: { confirmed, ...commands, summary } };
}

function typedCommand(text: string): string {
  return text.trim().replace(/^`(.*)`$|^none$/is, "$1");
}

/**
 * Reads lines such as `setup: npm ci`, or the same parted by `;` or `,`, since a terminal's field has one line.
 * Text that starts with no such word is the test command.
 */
function typedChanges(text: string): Partial<Proposal> {
  const [unnamed, ...parts] = text.split(
    /(?:^[ \t]*(?:- )?|[;,][ \t]*(?=\w+:\s))(setup|test|contract|copy):/im,
  );
  const changes: Partial<Proposal> = unnamed.trim() ? { test: typedCommand(unnamed) } : {};
  while (parts.length) {
    const [name, value] = [parts.shift()!.toLowerCase(), typedCommand(parts.shift()!)];
    const kind = KINDS.find((kind) => kind === name);
    if (kind) changes[kind] = value;
    else changes.copy = value.split(/\s*[,\n]\s*/).filter(Boolean);
  }
  return changes;
}

/** Stores the proposal that a gate showed, with whatever the person typed there. */
export async function storeCommands(
  args: { repo?: string },
  context: BuiltinContext,
): Promise<BuiltinResult<{ stored: string[]; setup: string; test: string }>> {
  const feature = featureOf({}, context);
  const repo = repoNamed(context.files, args.repo);
  const name = proposalOf(repo.name);
  const decision = ["confirm", "test", "change"].map((option) =>
    decisionOn(context, feature.path(name), option)
  )
    .find(Boolean);
  if (!decision || decision.via === "lead" || decision.input_via === "lead") {
    throw new MaestroError(
      "transition",
      `No person has confirmed the commands in ${feature.path(name)}`,
      `Confirm them at the gate, or write them in ${CONFIG_FILE} yourself and commit it`,
    );
  }
  const typed = typedChanges(decision.input ?? "");
  const proposal = {
    setup: "",
    test: "",
    contract: "",
    copy: [],
    ...feature.read<Partial<Proposal>>(name),
    ...typed,
  };
  const stored = commandsIn(context.config, repo.name);
  // A repository that has no tests today is asked about again in the next run.
  const kinds = KINDS.filter((kind) => proposal[kind] || own(stored, kind) !== undefined);
  const entries = Object.fromEntries(kinds.map((kind) => [kind, proposal[kind]]));
  // A command that this decision leaves as it was must not undo an edit made to the config since.
  const before = lastTrusted(context, repo.name);
  const changed = kinds.filter((kind) =>
    stored[kind] !== proposal[kind] &&
    (kind in typed || stored[kind] === undefined || before?.[kind] !== proposal[kind])
  );
  if (changed.length) {
    await saveCommands(context, repo.name, Object.fromEntries(changed.map((kind) => [kind, proposal[kind]])));
  }
  trustCommands(context, repo.name, repoCommands({ ...stored, ...entries }));
  includeFiles(context, repo, proposal.copy);
  return { outputs: { stored: kinds, setup: proposal.setup, test: proposal.test } };
}
