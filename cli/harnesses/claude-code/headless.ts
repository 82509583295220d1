import { own } from "../../../engine/base/json.ts";
import { sum } from "../../token_use.ts";
import type { HeadlessClient } from "../harness.ts";
import { fields } from "../shared/payload.ts";

/** Claude Code's tools for the names that the JSON step dialect uses. */
const TOOLS: Record<string, string[]> = {
  read_file: ["Read"],
  write_file: ["Write", "Edit"],
  list_files: ["Glob"],
  exec: ["Bash"],
};
const KNOWLEDGE_TOOL = "ask_knowledge_base";

export const HEADLESS: HeadlessClient = {
  program: "claude",

  args(
    {
      action: { model, claude_model = model, tools, agent_type },
      project: { root, files },
      folder,
      safeVerbs,
    },
  ) {
    const hasRole = files.kind(`.claude/agents/${agent_type}.md`) === "file";
    return [
      "--print",
      "--output-format=json",
      `--model=${claude_model}`,
      ...hasRole ? [`--agent=${agent_type}`] : [],
      ...folder === root ? [] : [`--add-dir=${root}`],
      ...tools ? toolArgs(tools, safeVerbs) : [],
    ];
  },

  read(events) {
    const result = events.findLast(({ type }) => type === "result");
    if (!result) return {};
    const usage = Object.entries(fields(result.modelUsage)).map(([model, used]) => {
      const { inputTokens, cacheReadInputTokens, cacheCreationInputTokens, outputTokens } = fields(used);
      return {
        model,
        input_tokens: sum([inputTokens, cacheReadInputTokens, cacheCreationInputTokens]),
        output_tokens: sum([outputTokens]),
      };
    });
    const text = String(result.result ?? result.errors ?? result.subtype);
    return {
      ...(result.is_error ? { error: text } : { text }),
      denied: [result.permission_denials ?? []].flat().map((denial) => String(fields(denial).tool_name)),
      usage,
    };
  },
};

/** These take tools away. None grants a permission. */
function toolArgs(tools: string[], safeVerbs: string[]): string[] {
  const isMcp = (tool: string): boolean => tool === KNOWLEDGE_TOOL || tool.startsWith("mcp__");
  const builtIn = tools.filter((tool) => !isMcp(tool)).flatMap((tool) =>
    own(TOOLS, tool) ?? tool.replace(/\(.*/s, "").replace(/^[a-z]/, (first) => first.toUpperCase())
  );
  const verbs = safeVerbs.map((name) => `mcp__maestro__${name.replaceAll("-", "_")}`);
  return [
    `--tools=${builtIn.join(",")}`,
    tools.some(isMcp) ? `--disallowed-tools=${verbs.join(",")}` : "--strict-mcp-config",
  ];
}
