// Proposing a repository's commands, and storing them once a person has confirmed exactly those.
import { join } from "pathe";
import {
  type Builtin,
  type BuiltinContext,
  CONFIG_FILE,
  isValues,
  MaestroError,
  own,
  type Values,
} from "../../../engine/pack.ts";
import { decidedDirectly } from "../decisions.ts";
import { featureOf } from "../feature.ts";
import { withCommands } from "./config_edit.ts";
import { type Commands, detectCommands } from "./detect_commands.ts";
import { repoNamed } from "./repos.ts";

const KINDS = ["test", "contract"] as const;

function proposalOf(repo: string): string {
  return `commands/${repo}.json`;
}

export function storedCommands({ config }: BuiltinContext, repo: string): Values {
  const stored = isValues(config.commands) ? own(config.commands, repo) : undefined;
  return isValues(stored) ? stored : {};
}

export function saveCommands(
  { files, root, exclusive }: BuiltinContext,
  repo: string,
  commands: Record<string, string>,
): Promise<void> {
  return exclusive("config", () => {
    // `files` would give it without its BOM and line endings.
    const saved = files.hash(CONFIG_FILE) ? Deno.readTextFileSync(join(root, CONFIG_FILE)) : "";
    files.write(CONFIG_FILE, withCommands(saved, repo, commands));
  });
}

export const proposeCommands: Builtin = (args, context) => {
  const { files, run } = context;
  const repo = repoNamed(files, args.repo as string | undefined);
  const known = storedCommands(context, repo.name);
  const confirmed = known.test !== undefined;
  const feature = run && !confirmed ? featureOf(args, context) : undefined;
  const name = proposalOf(repo.name);
  const typed = KINDS.filter((kind) => args[kind] !== undefined);

  const earlier = typed.length ? feature?.read<Commands>(name) : undefined;
  const { test, contract } = earlier ??
    (confirmed ? { test: "", contract: "" } : detectCommands(files, repo.path));
  const commands: Commands = { test, contract };
  for (const kind of KINDS) {
    if (!earlier && known[kind] !== undefined) commands[kind] = String(known[kind] || "");
  }
  for (const kind of typed) commands[kind] = String(args[kind]).trim().replace(/^`(.*)`$|^none$/i, "$1");
  feature?.write(name, commands);
  const summary = KINDS.map((kind) => `- ${kind}: ${commands[kind] || "(none)"}`).join("\n");
  return { outputs: { confirmed, ...commands, summary } };
};

export const storeCommands: Builtin = async (args, context) => {
  const { files } = context;
  const feature = featureOf(args, context);
  const repo = repoNamed(files, args.repo as string | undefined).name;
  const name = proposalOf(repo);
  if (!decidedDirectly(context, feature.path(name), "confirm")) {
    throw new MaestroError(
      "transition",
      `No person has confirmed the commands in ${feature.path(name)}`,
      `Confirm them at the gate, or write them in ${CONFIG_FILE} yourself`,
    );
  }
  const commands = feature.read<Commands>(name)!;
  // A repository that has no tests today is asked about again in the next run.
  const kinds = KINDS.filter((kind) => commands[kind]);
  const entries = Object.fromEntries(kinds.map((kind) => [kind, commands[kind]]));
  if (kinds.length) await saveCommands(context, repo, entries);
  return { outputs: { stored: kinds } };
};
