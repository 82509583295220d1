// Finds the forge behind a remote.
import { type BuiltinContext, MaestroError, own, quoteAll } from "../../../engine/pack.ts";
import { Api } from "./api.ts";
import type { Forge, ForgeKind } from "./forge.ts";
import { GITEA } from "./gitea.ts";
import { GITHUB } from "./github.ts";
import { GITLAB } from "./gitlab.ts";
import type { RemoteAddress } from "./remotes.ts";
import { badSetting, textSetting } from "./settings.ts";

const KINDS: Record<string, ForgeKind> = { gitea: GITEA, forgejo: GITEA, github: GITHUB, gitlab: GITLAB };

/** A forge, or why there is none. */
export type Connection = { forge: Forge; project: string } | { missing: string; kind?: ForgeKind };

/** The kind is the config's, or else that of the program with a login there, or else what the host's name says. */
export async function findForge(
  context: BuiltinContext,
  address: RemoteAddress | undefined,
): Promise<Connection> {
  const name = textSetting(context.config, "forge", "kind").toLowerCase();
  const configured = own(KINDS, name);
  if (name === "none") return { missing: 'forge.kind is "none"' };
  if (name && !configured) {
    throw badSetting(
      "forge.kind",
      `is "${name}"`,
      `Choose from ${quoteAll([...Object.keys(KINDS), "none"])}`,
    );
  }
  if (!address) return { missing: "the remote is not on a forge" };
  const { host } = address;
  const all = [...new Set(Object.values(KINDS))];
  const named = configured ?? all.find(({ hosts }) => hosts.test(host));
  for (const kind of named ? [named] : all) {
    const client = await kind.client(context.root, host);
    // A login may also be in the environment, where only the program looks.
    if (!client || !(client.known || named)) continue;
    const project = projectOn(kind, address.project);
    return { forge: kind.open(new Api(context, client), project), project };
  }
  return named
    ? { missing: `${named.program} is not installed`, kind: named }
    : { missing: `none of gh, glab and tea is logged in to ${host}` };
}

/** Only GitLab nests its projects. Elsewhere, more is the folder that the server lives in. */
function projectOn(kind: ForgeKind, path: string): string {
  return kind === GITLAB ? path : path.split("/").slice(-2).join("/");
}

/** Whether a remote's path is that of a project, as its forge names it. */
export function isProject(path: string, project: string): boolean {
  return `/${path}`.toLowerCase().endsWith(`/${project}`.toLowerCase());
}

/** @param purpose Such as "read the issue". */
export async function requireForge(
  context: BuiltinContext,
  address: RemoteAddress | undefined,
  purpose: string,
): Promise<Forge> {
  const connection = await findForge(context, address);
  if ("forge" in connection) return connection.forge;
  const advice = "Install gh, glab or tea and log in, then retry";
  throw new MaestroError("setup", `Cannot ${purpose}: ${connection.missing}`, advice);
}
