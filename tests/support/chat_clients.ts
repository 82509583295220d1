// What the mock model and a test's home must know of Copilot CLI, Gemini CLI and OpenCode.
import { join } from "pathe";

const call = (name: string, input: object) => ({ name, input });
const choices = (labels: string[]) => labels.map((label) => ({ label, description: "" }));

/** Each one's tools as a model calls them, and the arguments that start it with a message. */
export const CHAT_CLIENTS = {
  copilot: {
    title: "Copilot CLI",
    // Test projects lie in the temporary folder, which it would otherwise treat as its own.
    interactive: (message) => ["--disallow-temp-dir", "-i", message],
    headless: (message) => ["--silent", "-p", message],
    shell: (command) => call("bash", { command, description: "Run", initial_wait: 170 }),
    read: (path) => call("view", { path }),
    write: (path, text, old) =>
      old
        ? call("edit", { path, old_str: old, new_str: text })
        : call("create", { path, file_text: `${text}\n` }),
    skill: (skill) => call("skill", { skill }),
    dispatch: ({ step, token, agent_type, prompt }) =>
      call("task", { name: token, description: step, agent_type, prompt, mode: "sync" }),
    ask: ([message], labels) =>
      call("ask_user", {
        message,
        requestedSchema: { properties: { pick: { type: "string", enum: labels } } },
      }),
    mcp: (tool, input) => call(`maestro-${tool}`, input),
  },
  gemini: {
    title: "Gemini CLI",
    interactive: (message) => ["-i", message],
    headless: (message) => ["-p", message],
    shell: (command) => call("run_shell_command", { command }),
    read: (file_path) => call("read_file", { file_path }),
    write: (file_path, text) => call("write_file", { file_path, content: `${text}\n` }),
    skill: (name) => call("activate_skill", { name }),
    dispatch: ({ agent_type, prompt }) => call("invoke_agent", { agent_name: agent_type, prompt }),
    ask: (questions, labels) =>
      call("ask_user", {
        questions: questions.map((question) => (
          { question, header: "Question", type: "choice", options: choices(labels) }
        )),
      }),
    mcp: (tool, input) => call(`mcp_maestro_${tool}`, input),
  },
  opencode: {
    title: "OpenCode",
    interactive: (message) => ["--prompt", message],
    headless: (message) => ["run", message],
    shell: (command) => call("bash", { command }),
    read: (filePath) => call("read", { filePath }),
    write: (filePath, text) => call("write", { filePath, content: `${text}\n` }),
    skill: (name) => call("skill", { name }),
    dispatch: ({ step, agent_type, prompt }) =>
      call("task", { description: step, subagent_type: agent_type, prompt }),
    ask: (questions, labels) =>
      call("question", {
        questions: questions.map((question) => ({ question, header: "Question", options: choices(labels) })),
      }),
    mcp: (tool, input) => call(`maestro_${tool}`, input),
  },
};

/** A home in which each trusts the project, talks to the mock, and has its updates and telemetry off. */
export function chatClientHome(root: string, url: string) {
  const files = {
    ".copilot/config.json": { trustedFolders: [root] },
    ".gemini/trustedFolders.json": { [root]: "TRUST_FOLDER" },
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    },
    ".config/opencode/opencode.json": {
      autoupdate: false,
      share: "disabled",
      model: "mock/m",
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/opencode`, apiKey: "dummy" },
          models: { m: {} },
        },
      },
    },
  };
  const env = {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/copilot`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "m",
    // Or it unpacks 235 MB of itself into each home.
    COPILOT_PKG_CACHE_HOME: join(Deno.env.get("MAESTRO_CLIENTS") ?? "/nonexistent", "unpacked"),
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "dummy",
    GEMINI_MODEL: "gemini-2.5-pro",
    // Or it starts twice, to give itself more memory.
    GEMINI_CLI_NO_RELAUNCH: "true",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // OpenCode installs a library for plugins, which Maestro's does not use.
    npm_config_offline: "true",
  };
  return { files, env };
}
