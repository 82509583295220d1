// .worktreeinclude, as people save and type it.
import { deepStrictEqual, rejects } from "node:assert/strict";
import { includedFiles } from "../../engine/host/checkouts/included_files.ts";
import { TestProject } from "../support/cli.ts";

const WANTED = [".env", "certs/a.pem", "my app/café.local"];
const CLEAN = "# Needed\n/.env\nmy app/café.local\ncerts/*\n!certs/b.pem\n";

function project(files = {}) {
  const ignored = [...WANTED, "certs/b.pem", "other.local", "web/.env", "web/a/b.local", "web/top.local"];
  return new TestProject({
    ".gitignore": ".env\n*.local\n*.pem\n",
    ...Object.fromEntries(ignored.map((path) => [path, "x"])),
    ...files,
  }).commit();
}

Deno.test("every way to save or type the list names the same files", async () => {
  using folder = project();
  const variants = {
    clean: CLEAN,
    bom: `\uFEFF${CLEAN.replace("# Needed\n", "")}`,
    crlf: CLEAN.replaceAll("\n", "\r\n"),
    cr: CLEAN.replaceAll("\n", "\r"),
    nfd: CLEAN.normalize("NFD"),
    padded: CLEAN.replaceAll("\n", " \t\u00A0\n  "),
    nbsp: CLEAN.replaceAll(" ", "\u00A0"),
    windows: CLEAN.replace("/.env", ".\\.env").replace("app/", "app\\"),
    dotted: CLEAN.replace("/.env", "./.env"),
  };
  for (const [name, text] of Object.entries(variants)) {
    folder.write(".worktreeinclude", text);
    deepStrictEqual(await includedFiles(folder.root, folder.root), WANTED, name);
  }
});

Deno.test("a list in a folder speaks of that folder, and outranks the one above", async () => {
  using folder = project({
    ".worktreeinclude": ".env\n",
    "web/.worktreeinclude": "!.env\n*.local\n!/top.local\n",
  });
  deepStrictEqual(await includedFiles(folder.root, folder.root), [".env", "web/a/b.local"]);
});

Deno.test("a list in UTF-16, or past the limit, is refused by name", async () => {
  using folder = project();
  const utf16 = Uint8Array.from([0xff, 0xfe, ...[...".env\r\n"].flatMap((one) => [one.charCodeAt(0), 0])]);
  Deno.writeFileSync(folder.path(".worktreeinclude"), utf16);
  await rejects(includedFiles(folder.root, folder.root), /not UTF-8 text: \.worktreeinclude:1/);
  folder.write(".worktreeinclude", "*.local\n".repeat(2_000_000));
  await rejects(
    includedFiles(folder.root, folder.root),
    /\.worktreeinclude is over the limit of 8000 characters/,
  );
});

Deno.test("the limit is of all the lists together", async () => {
  const list = "*.local\n".repeat(600);
  using folder = project({ ".worktreeinclude": list, "web/.worktreeinclude": list });
  await rejects(includedFiles(folder.root, folder.root), /web\/\.worktreeinclude, with the others .* 8000/);
});
