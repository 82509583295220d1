import { type BuiltinEntry, defineBuiltin } from "../../../engine/pack.ts";
import { needs, REPO, SLUG_ARGUMENT, takes } from "../arguments.ts";
import { ANY_WORK } from "../delivery/work_argument.ts";

const UNREACHABLE = takes("list", "The repositories that could not be fetched");

export const WORKSPACE_BUILTINS: Record<string, BuiltinEntry> = {
  list_repos: defineBuiltin({
    summary: "List the repositories under codebase/, or the project itself as root",
    kind: "step",
    needsHost: true,
    args: {},
    outputs: { repos: "list", has_remote: "boolean" },
    load: async () => (await import("./sync.ts")).listRepos,
  }),
  detect_stack: defineBuiltin({
    summary: "Name the stacks that the workspace uses",
    kind: "step",
    args: {},
    outputs: { stacks: "list" },
    load: async () => {
      const { detectStacks } = await import("../stacks.ts");
      return (_, { files }) => ({ outputs: { stacks: detectStacks(files) } });
    },
  }),
  fetch_workspace: defineBuiltin({
    summary: "Fetch every repository's upstream, eight at a time",
    kind: "served",
    needsHost: true,
    args: {},
    outputs: { unreachable: "list" },
    load: async () => (await import("./sync.ts")).fetchWorkspace,
  }),
  plan_sync: defineBuiltin({
    summary: "Say which repositories are behind, diverged, dirty, off their pin or ahead of the docs",
    kind: "step",
    needsHost: true,
    args: { slug: SLUG_ARGUMENT, unreachable: UNREACHABLE },
    outputs: { attention: "boolean", concerns: "string", can_advance: "boolean", sha256: "string" },
    load: async () => (await import("./sync.ts")).planSync,
  }),
  apply_sync: defineBuiltin({
    summary: "Fast-forward the clean repositories that are behind, unless anything changed since the plan",
    kind: "served",
    needsHost: true,
    args: { slug: SLUG_ARGUMENT, sha256: needs("string", "The hash that plan_sync gave") },
    outputs: { advanced: "list" },
    load: async () => (await import("./sync.ts")).applySync,
  }),
  lock_workspace: defineBuiltin({
    summary: "Pin the commits that a feature is designed against and built from",
    kind: "step",
    needsHost: true,
    args: {
      slug: SLUG_ARGUMENT,
      unreachable: UNREACHABLE,
      choice: takes("string", "Only `sync` or `current` moves an earlier pin"),
    },
    outputs: { commits: "object" },
    load: async () => (await import("./sync.ts")).lockWorkspace,
  }),
  plan_knowledge: defineBuiltin({
    summary: "Say which repositories have changed since the living docs were written",
    kind: "step",
    needsHost: true,
    args: {},
    outputs: { repos: "list", stale: "list", stale_count: "number" },
    load: async () => (await import("./knowledge.ts")).planKnowledge,
  }),
  record_knowledge: defineBuiltin({
    summary: "Record which commits the living docs describe",
    kind: "step",
    needsHost: true,
    args: {
      repos: takes("list", "Each as {name, commit}"),
      only_current: takes("boolean", "Leave out those that the docs had already fallen behind"),
    },
    outputs: { recorded: "list" },
    load: async () => (await import("./knowledge.ts")).recordKnowledge,
  }),
  plan_maps: defineBuiltin({
    summary: "List the repositories whose codebase map is missing or stale",
    kind: "step",
    needsHost: true,
    args: {},
    outputs: { stale: "list", stale_count: "number", maps: "string" },
    load: async () => (await import("./maps.ts")).planMaps,
  }),
  stamp_map: defineBuiltin({
    summary: "Record in a codebase map the commit that it describes",
    kind: "step",
    needsHost: true,
    args: { repo: REPO, commit: needs("string", "The commit that was mapped") },
    outputs: { path: "string" },
    load: async () => (await import("./maps.ts")).stampMap,
  }),
  propose_commands: defineBuiltin({
    summary: "Give a repository's commands: from config, or else detected",
    kind: "step",
    needsHost: true,
    args: {
      repo: REPO,
      work: ANY_WORK,
      test: takes("string", "Propose this test command instead"),
      contract: takes("string", "Propose this contract command instead"),
    },
    outputs: { confirmed: "boolean", setup: "string", test: "string", contract: "string", summary: "string" },
    load: async () => (await import("./commands.ts")).proposeCommands,
  }),
  store_commands: defineBuiltin({
    summary: "Write the proposed commands into the config, if a person confirmed or typed them at a gate",
    kind: "step",
    needsHost: true,
    args: { repo: REPO },
    outputs: { stored: "list", setup: "string", test: "string" },
    load: async () => (await import("./commands.ts")).storeCommands,
  }),
};
