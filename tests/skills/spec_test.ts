// Every skill and role in the tree, against the Agent Skills specification.
import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "pathe";
import { parse } from "yaml";
import { sortPack } from "../../cli/install/pack.ts";
import { STACKS } from "../../workflows/builtins/stack_names.ts";
import { REPO } from "../support/cli.ts";

const FILES = Object.fromEntries(
  readdirSync(join(REPO, "skills"), { recursive: true }).map((path) => join("skills", path))
    .filter((path) => Deno.statSync(join(REPO, path)).isFile)
    .map((path) => [path, Deno.readTextFileSync(join(REPO, path))]),
);
const SKILL_FILES = Object.keys(FILES).filter((path) => basename(path) === "SKILL.md");
const PACK = sortPack(FILES);
const NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;
const KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

Deno.test("every skill is valid", () => {
  ok(SKILL_FILES.length > 2);
  for (const path of SKILL_FILES) {
    const [, yaml, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(FILES[path]) ?? [];
    ok(body?.trim(), `${path} needs frontmatter and a body`);
    const fields = parse(yaml);
    deepStrictEqual(Object.keys(fields).filter((key) => !KEYS.includes(key)), [], `${path} has unknown keys`);
    match(fields.name, NAME, path);
    equal(fields.name, basename(dirname(path)), `${path} must be named after its folder`);
    match(fields.description, /^\S[^]{0,1023}$/, `${path} needs a description of 1 to 1,024 characters`);
    ok((fields.compatibility ?? "").length <= 500, path);
    for (const value of [...Object.values(fields.metadata ?? {}), fields["allowed-tools"] ?? ""]) {
      equal(typeof value, "string", `${path}: metadata and allowed-tools hold only strings`);
    }
  }
});

Deno.test("names are unique, and every file is installed as part of a skill or as a role", () => {
  for (const items of [PACK.skills, PACK.roles]) {
    const names = items.map((item) => item.name);
    deepStrictEqual(names.filter((name, index) => names.indexOf(name) !== index), []);
    for (const name of names) match(name, NAME);
  }
  const inSkills = PACK.skills.flatMap((skill) => Object.keys(skill.files));
  equal(inSkills.length + PACK.roles.length, Object.keys(FILES).length);
});

Deno.test("every stack tag names a stack that can be detected", () => {
  for (const { name, stacks } of [...PACK.skills, ...PACK.roles]) {
    for (const stack of stacks) ok(STACKS.includes(stack), `${name} is tagged stack:${stack}`);
  }
});

Deno.test("a skill's links lead to its own files", () => {
  for (const { name, files } of PACK.skills) {
    for (const [path, text] of Object.entries(files)) {
      const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, "");
      for (const [, target] of prose.matchAll(/\]\(([\w./-]+\.\w+)\)/g)) {
        ok(join(dirname(path), target) in files, `${name}/${path} links to ${target}`);
      }
    }
  }
});
