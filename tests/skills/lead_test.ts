import { ok } from "node:assert/strict";
import { join } from "pathe";
import { COMMANDS } from "../../cli/commands.ts";
import { REPO } from "../support/cli.ts";

const read = (path) => Deno.readTextFileSync(join(REPO, path));
const LEAD = read("skills/maestro/SKILL.md");
const PAGES = ["skills/maestro", "skills/maestro-discuss"].flatMap((folder) =>
  Array.from(Deno.readDirSync(join(REPO, folder)), ({ name }) => `${folder}/${name}`)
);

Deno.test("the lead skill fits in 5 KB, with its other pages in 15, and covers every action", () => {
  const sizeOf = (text) => new TextEncoder().encode(text).length;
  ok(sizeOf(LEAD) <= 5000);
  ok(sizeOf(PAGES.filter((page) => page.startsWith("skills/maestro/")).map(read).join("")) <= 14_800);
  const actions = read("engine/run/actions.ts").match(/(?<=^ {2}action: .*")\w+(?=")/gm);
  ok(actions.length >= 11);
  for (const action of actions) ok(LEAD.includes(`\`${action}\``), `${action} is not explained`);
});

Deno.test("every command that the lead is taught exists, with its flags", () => {
  let taught = 0;
  for (const page of PAGES) {
    for (
      const [, verb, rest] of read(page).replaceAll("\\\n", "").matchAll(
        /(?:`|^)maestro ([a-z-]+)([^`\n]*)/gm,
      )
    ) {
      const command = COMMANDS.find(({ name }) => name === verb);
      ok(command, `${page} teaches "${verb}"`);
      for (const [, flag] of rest.replace(/ T\b/, " --token").matchAll(/ --([a-z-]+)/g)) {
        ok(flag in command.flags, `${page} teaches "${verb} --${flag}"`);
      }
      taught++;
    }
  }
  ok(taught > 20);
});
