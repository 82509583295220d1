// Lints the workflows in the manual, and runs its commands.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { slug } from "github-slugger";
import { dirname, join } from "pathe";
import { commandLine } from "../engine/run/tasks/launch.ts";
import { CLI_REFERENCE, cliReference } from "../tools/cli_reference.ts";
import { MAESTRO, REPO, TestProject } from "./support/cli.ts";

const pagesIn = (folder) =>
  [...Deno.readDirSync(join(REPO, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? pagesIn(`${folder}/${name}`) : name.endsWith(".md") ? [`${folder}/${name}`] : []
  );
const PAGES = ["README.md", ...pagesIn("docs")];
const textOf = (page) => Deno.readTextFileSync(join(REPO, page));
const LIBRARY = join(REPO, "mod.ts");
const RUN_PROGRAM = commandLine([Deno.execPath(), "run", "-A", "-c", join(REPO, "deno.json"), "program.ts"]);

for (const page of PAGES) {
  const blocks = [...textOf(page).matchAll(/^```(\w+) (.+)\n([^]*?)^```$/gm)];
  if (!blocks.length) continue;
  Deno.test(`the examples in ${page} work`, async () => {
    using project = new TestProject().commit();
    using tools = new TestProject({ maestro: `#!/bin/sh\nexec ${commandLine(MAESTRO)} "$@"\n` });
    Deno.chmodSync(tools.path("maestro"), 0o755);
    for (const [index, [, language, tags, text]] of blocks.entries()) {
      const file = /file=(\S+)/.exec(tags)?.[1] ?? (tags === "workflow" && `example-${index}.${language}`);
      if (file) project.write(file, text);
      if (tags.startsWith("workflow")) await project.text("validate", file);
      if (tags === "program") project.write("program.ts", text.replace("@maestro/engine", LIBRARY));
      else if (tags !== "run") continue;
      const env = { PATH: `${tools.root}:${Deno.env.get("PATH")}`, NO_COLOR: "1" };
      const { code, stdout, stderr } = await new Deno.Command("sh", {
        args: ["-ec", tags === "run" ? text : RUN_PROGRAM],
        cwd: project.root,
        env,
      }).output();
      equal(code, 0, `${text}\n${new TextDecoder().decode(stdout)}${new TextDecoder().decode(stderr)}`);
    }
  });
}

Deno.test("every link in the manual leads somewhere, and the README lists every page", () => {
  const links = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [...textOf(page).replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]+)/g)]
      .map(([, target]) => join(dirname(page), target))
  );
  const exists = (path) =>
    [...Deno.readDirSync(join(REPO, dirname(path)))].some(({ name }) =>
      path.replace(/\/$/, "").endsWith(name)
    );
  deepEqual(links.filter((path) => !exists(path)), []);
  deepEqual(PAGES.slice(1).filter((page) => !textOf("README.md").includes(`](${page})`)), []);
});

Deno.test("every link to a heading finds it", () => {
  const proseOf = (page) => textOf(page).replace(/^```[^]*?^```$/gm, "");
  const anchorsOf = (page) => [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) => slug(title));
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    [...proseOf(page).matchAll(/\]\(([\w./-]+\.md)?#([^)]+)\)/g)]
      .filter(([, file, anchor]) => !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`)
  );
  deepEqual(broken, []);
});

Deno.test("the reference names every key of every schema", () => {
  const reference = pagesIn("docs/reference").map(textOf).join("\n");
  const code = new Set(reference.match(/```[^]*?```|`[^`\n]+`/g).join(" ").match(/\w+/g));
  const keysOf = (schema) =>
    typeof schema === "object" && schema
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysOf)]
      : [];
  const keys = [...Deno.readDirSync(join(REPO, "schemas"))]
    .flatMap(({ name }) => keysOf(JSON.parse(textOf(`schemas/${name}`))));
  ok(keys.includes("max_visits"));
  deepEqual([...new Set(keys)].filter((key) => key !== "$schema" && !code.has(key)), []);
});

Deno.test("the guides and the reference keep to the words of Concepts", () => {
  const synonyms =
    /\b(ready-made|clients?(?! contract)|fixers?|discussants?|ceilings?|tiers?|orchestrators?|your agent)\b/gi;
  const found = [...pagesIn("docs/guides"), ...pagesIn("docs/reference")]
    .filter((page) => join(REPO, page) !== CLI_REFERENCE)
    .flatMap((page) =>
      [...textOf(page).replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(synonyms)].map(([word]) =>
        `${page}: ${word}`
      )
    );
  deepEqual(found, []);
});

Deno.test("the command line's page is up to date", () => {
  equal(Deno.readTextFileSync(CLI_REFERENCE), cliReference(), "Run: deno run -A tools/cli_reference.ts");
});

Deno.test("the demo loops once, passes its gate and commits", async () => {
  const args = ["run", "-A", join(REPO, "tools/demo.ts")];
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  equal(code, 0, new TextDecoder().decode(stderr));
  match(new TextDecoder().decode(stdout), /stand-in[^]*demo: done.*\nlaps=2[^]*✓ +commit/);
});
