// The workspace and the players of the feature "saved-searches".
import { TestProject } from "../support/cli.ts";
import { packFiles, passingReview, sample } from "./lead.ts";

export const SLUG = "saved-searches";
export const RUN = `.maestro/runs/${SLUG}`;

/** A repository whose real test command fails once `limit.txt` is not a number. */
export function service(folder: string) {
  return {
    [`${folder}/package.json`]: JSON.stringify({ scripts: { test: "grep -qxE '[0-9]+' limit.txt" } }),
    [`${folder}/limit.txt`]: "0\n",
  };
}

export function umbrella(files = {}) {
  const folder = new TestProject({
    ...packFiles(),
    ".gitignore": "codebase/\n",
    ...service("codebase/api"),
    ...service("codebase/web"),
    ...files,
  });
  return folder.commit("codebase/api").commit("codebase/web").commit();
}

export function singleRepository(files = {}) {
  return new TestProject({ ...packFiles(), ...service("."), ...files }).commit();
}

const CLEAR = { needs_clarification: false, clarification: "", superseded: [] };

export function lldFor(repo: string) {
  return sample("lld.md").replace("**Repository:** api", `**Repository:** ${repo}`);
}

/** Adds a sentence to a document's section. */
export function adding(text: string, heading: string, sentence: string) {
  return text.replace(`## ${heading}\n\n`, `## ${heading}\n\n${sentence}\n\n`);
}

export function writes(...texts: string[]) {
  return ({ write }) => ({ ...write(...texts), ...CLEAR });
}

export function sized(size: string, ...repos: string[]) {
  return ({ write }) => ({ ...write("A brief.\n"), size, repos });
}

/** Players who do everything right the first time, and a person who approves it all. */
export function players(folder: TestProject) {
  return {
    "intake/brief": sized("large"),
    "/questions": ({ write, artifacts }) => ({
      ...write(
        sample(
          folder.exists(artifacts[0].replace(/-questions\.json$/, "-context.json"))
            ? "questions-clear.json"
            : "questions.json",
        ),
      ),
      held_back: false,
    }),
    "/approve": "approve",
    "prd/write": writes(sample("prd.md")),
    "maps/refresh[0]/write": ({ write }) => write("# A map\n"),
    "maps/refresh[1]/write": ({ write }) => write("# Another map\n"),
    "hld/write": writes(sample("hld.md")),
    "lld/scope": "suggested",
    "/write": (desk) => writes(lldFor(/([^/]+)\.md$/.exec(desk.artifacts[0])![1]))(desk),
    "contract/write": writes(sample("openapi.yaml")),
    "cases/write": writes(sample("test-cases.md")),
    "/review": passingReview,
    "approve_design": "approve",
    "delivery/scope": "all",
    "commands/confirm": "confirm",
    "tasks/write": writes(sample("tasks.json")),
    "approve_tasks": "approve",
    "/implement": ({ commit }) => commit({ "limit.txt": "20\n" }),
    "qa/automate": ({ write, input }) => {
      const tests = Object.values(JSON.parse(input("folder_in_the_script"))).map((expression) =>
        `code=${expression}; test "$(cat "$code/limit.txt")" -ge 20`
      );
      return { ...write(`set -e\n${tests.join("\n")}\n`, "A report.\n"), suspects: [] };
    },
    "qa/confirm": "run",
    "delivery/pack": ({ write }) => write("A review pack.\n"),
    "approve_release": "approve",
    "retrospect/learn": ({ input }) => {
      const lessons = [{ domain: "design", key: "limits", text: "State each limit." }];
      folder.write(input("lessons_file"), JSON.stringify({ format: 1, lessons }));
    },
  };
}
