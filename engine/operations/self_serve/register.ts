import { extname } from "pathe";
import { kebabCase } from "../../workflow/dialects/draft.ts";
import { MaestroError } from "../../base/errors.ts";
import { isValues, type Json } from "../../base/json.ts";
import type { InputSpec, Workflow } from "../../workflow/plan.ts";
import { parseSkill } from "../../workflow/skills.ts";
import { PACKAGE_WORKFLOWS, SKILL_FOLDERS } from "../../workflow/sources.ts";
import { truncate } from "../../base/text.ts";
import { commandLine } from "../../run/tasks/launch.ts";
import type { Project } from "../../store/project.ts";
import { compileOrRefuse } from "../compile.ts";
import { applyChanges, type Changes, compileStaged } from "./staging.ts";

const ENTRY_SCRIPT = "scripts/run.sh";
const WRAPPER_FORMAT = "1";

/** The limits of the Agent Skills specification. */
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;

export interface Registered {
  skill: string;
  /** The file that the skill runs. */
  workflow: string;
  /** One for each harness folder that the project has. */
  folders: string[];
}

/**
 * Exposes a workflow of any dialect as a skill, which an agent can follow and a DAG step can run.
 *
 * A workflow that an id already finds stays where it is, and so keeps its tier. Any other is copied into the skill.
 *
 * @throws {MaestroError} If it has errors or, without `force`, another skill has its name.
 */
export function registerWorkflow(
  project: Project,
  idOrPath: string,
  options: { name?: string; force?: boolean } = {},
): Registered {
  const { files } = project;
  const { plan } = compileOrRefuse(project, idOrPath);
  const workflow = plan.files[plan.main];
  const skill = kebabCase(options.name ?? workflow.name);
  if (!skill || skill.length > LONGEST_NAME) {
    const advice = `Add --name with up to ${LONGEST_NAME} Latin letters, digits and hyphens`;
    throw new MaestroError("usage", `Cannot name a skill after "${options.name ?? workflow.name}"`, advice);
  }
  // One harness's folder may be a link to another's.
  const real = SKILL_FOLDERS.map((folder) => files.kind(folder) === "directory" && files.locate(folder));
  const present = SKILL_FOLDERS.filter((_, index) => real[index] && real.indexOf(real[index]) === index);
  const folders = (present.length ? present : [SKILL_FOLDERS[0]]).map((folder) => `${folder}/${skill}`);
  for (const folder of options.force ? [] : folders) {
    const text = files.read(`${folder}/SKILL.md`);
    if (text === undefined || sourceOf(text) === workflow.file) continue;
    if (workflow.file.startsWith(`${folder}/`)) continue;
    throw new MaestroError(
      "setup",
      `${folder} is another skill`,
      "Add --name to choose another name, or --force to replace it",
    );
  }

  // A copy would be out of reach of the overlays that extend the original.
  const stays = workflow.tier === "self-serve" || workflow.overlays ||
    workflow.file.startsWith(`${PACKAGE_WORKFLOWS}/`);
  const file = stays
    ? workflow.file
    : `${folders[0]}/workflow.${extname(workflow.file).toLowerCase() === ".json" ? "json" : "yaml"}`;
  const changes: Changes = new Map();
  for (const folder of folders) {
    changes.set(`${folder}/workflow.yaml`, undefined).set(`${folder}/workflow.json`, undefined);
    changes.set(`${folder}/SKILL.md`, skillText(skill, workflow, file));
    changes.set(`${folder}/${ENTRY_SCRIPT}`, wrapperText(skill, file));
  }
  if (!stays) changes.set(file, workflow.source);
  compileStaged(project, changes, file);
  applyChanges(project, changes);
  return { skill, workflow: file, folders };
}

/** The names of the skills that were registered from a workflow file. */
export function skillsRunning({ files }: Project, file: string): Set<string> {
  return new Set(
    SKILL_FOLDERS.flatMap((folder) =>
      files.list(folder).filter((name) =>
        sourceOf(files.read(`${folder}/${name}/SKILL.md`, true) ?? "") === file
      )
    ),
  );
}

function sourceOf(skillText: string): Json | undefined {
  const { metadata } = parseSkill(skillText).fields;
  return isValues(metadata) ? metadata["maestro-source"] : undefined;
}

function skillText(skill: string, workflow: Workflow, file: string): string {
  const summary = workflow.description?.replace(/\s+/g, " ").trim();
  const description = `${summary ? `${summary} ` : ""}Use when asked to run the ${skill} workflow.`;
  const inputs = Object.entries(workflow.inputs).filter(([name]) => name !== "slug");
  const flags = inputs.filter(([, { required }]) => required).map(([name]) =>
    ` --input ${commandLine([name])}=VALUE`
  );
  const inputLines = inputs.map(([name, input]) => inputLine(name, input));
  const outputLines = Object.keys(workflow.outputs).map((name) => `- \`${name}\``);
  const section = (title: string, lines: string[]): string =>
    lines.length ? `\n## ${title}\n\n${lines.join("\n")}\n` : "";
  return `---
name: ${JSON.stringify(skill)}
description: ${JSON.stringify(truncate(description, LONGEST_DESCRIPTION))}
entry_script: ${ENTRY_SCRIPT}
metadata:
  maestro-source: ${JSON.stringify(workflow.file)}
  maestro-format: "${WRAPPER_FORMAT}"
---

# ${skill}

Maestro runs this workflow; do not carry out its steps from the file. Choose a short name for the run, and from the project's root start it:

\`\`\`sh
maestro init --slug NAME --workflow ${commandLine([file])}${flags.join("")}
\`\`\`

Then drive the run with the \`maestro\` skill until it is done.

A program runs \`${ENTRY_SCRIPT}\` instead, which reads the inputs as a JSON object and prints the outputs as one.
${section("Inputs", inputLines)}${section("Outputs", outputLines)}`;
}

function inputLine(name: string, { type, required, default: fallback, description }: InputSpec): string {
  const need = required ? "required" : "optional";
  const standing = fallback === undefined ? need : `default ${JSON.stringify(fallback)}`;
  const about = description ? `: ${description.replace(/\s+/g, " ")}` : "";
  return `- \`${name}\` (${type}, ${standing})${about}`;
}

function wrapperText(skill: string, file: string): string {
  return `#!/bin/sh
# Written by "maestro register", format ${WRAPPER_FORMAT}. Inputs: a JSON object on stdin. Outputs: one on stdout.
case "$MAESTRO_SKILL_CHAIN " in
*" ${skill} "*) echo "Skills run each other without end:$MAESTRO_SKILL_CHAIN ${skill}" >&2 && exit 1 ;;
esac
export MAESTRO_SKILL_CHAIN="$MAESTRO_SKILL_CHAIN ${skill}"
cd "$(dirname "$0")/../../../.." || exit
exec maestro run ${commandLine([`./${file}`])} --inputs-file - --outputs-only
`;
}
