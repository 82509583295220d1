import { deepStrictEqual, equal, match, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { mergeSettings } from "../../cli/install/settings/merge.ts";

const RULE = { at: ["permissions", "allow"], item: "Bash(maestro next *)" };
const OTHER_RULE = { at: ["permissions", "allow"], item: "Bash(maestro fail *)" };
const HOOK = { at: ["hooks", "Stop"], item: { hooks: [{ type: "command", command: "maestro hook stop" }] } };
const SERVER = { at: ["mcp_servers", "maestro"], value: { command: "maestro", args: ["mcp"] } };
const ALL = [RULE, OTHER_RULE, HOOK, SERVER];

function read(text) {
  const errors = [];
  const value = parse(text.replace(/^\uFEFF/, ""), errors, { allowTrailingComma: true });
  deepStrictEqual(errors, [], text);
  return value;
}

Deno.test("entries join the user's in their own style", () => {
  const { text } = mergeSettings(
    "s.json",
    '// mine\n{\n\t"permissions": {\n\t\t"allow": [\n\t\t\t"Read" // reads\n\t\t]\n\t}\n}\n',
    [RULE],
  );
  equal(
    text,
    '// mine\n{\n\t"permissions": {\n\t\t"allow": [\n\t\t\t"Read", // reads\n\t\t\t"Bash(maestro next *)"\n\t\t]\n\t}\n}\n',
  );
});

Deno.test("any file is merged into once, and comes back byte for byte", async () => {
  const gap = fc.constantFrom("", " ", "\n  ", " // a, b]\n", "\n  /* c, } */ ", "\n\n\t");
  const container = (open, close, members) =>
    fc.tuple(members, fc.array(gap, { minLength: 12, maxLength: 12 }), fc.boolean()).map((
      [list, gaps, comma],
    ) =>
      list.length === 0
        ? open + (gaps[0].includes("/") ? gaps[0] : "") + close
        : open + list.map((member, index) => gaps[index] + member + gaps[index + 6]).join(",") +
          (comma ? "," : "") + gaps[11] + close
    );
  const object = (fields) =>
    container(
      "{",
      "}",
      fc.record(fields, { requiredKeys: [] }).map((record) =>
        Object.entries(record).map(([key, value]) => `"${key}": ${value}`)
      ),
    );
  const list = (items) => container("[", "]", fc.subarray(items));
  const file = object({
    env: fc.constant('{"URL": "http://x/*é*/"}'),
    permissions: object({ allow: list(['"Read"', '"Bash(maestro next *)"', '"a,b"']), deny: list(['"X"']) }),
    hooks: object({ Stop: list(['{"hooks": [{"type": "command", "command": "mine"}]}']) }),
  });

  await fc.assert(
    fc.property(file, fc.boolean(), (plain, isWindows) => {
      const original = isWindows ? `\uFEFF${plain.replaceAll("\n", "\r\n")}\r\n` : plain;
      const merged = mergeSettings("s.json", original, ALL);
      const expected = read(original);
      const allow = (expected.permissions ??= {}).allow ??= [];
      allow.push(...[RULE.item, OTHER_RULE.item].filter((rule) => !allow.includes(rule)));
      ((expected.hooks ??= {}).Stop ??= []).push(HOOK.item);
      deepStrictEqual(read(merged.text), { ...expected, mcp_servers: { maestro: SERVER.value } });
      if (isWindows) ok(!/[^\r]\n/.test(merged.text));

      deepStrictEqual(mergeSettings("s.json", merged.text, ALL, merged.owned), merged);
      equal(mergeSettings("s.json", merged.text, [], merged.owned).text, original);
    }),
    { seed: 3, numRuns: 400 },
  );
});

Deno.test("what the user adds around our entries outlives them", () => {
  const { text, owned } = mergeSettings("s.json", undefined, [RULE, OTHER_RULE, HOOK]);
  const edited = text.replace(
    '"Bash(maestro next *)",',
    '// why\n"Bash(maestro next *)", "Mine", // and why',
  );
  const after = mergeSettings("s.json", edited, [], owned).text;
  deepStrictEqual(read(after), { permissions: { allow: ["Mine"] } });
  match(after, /\/\/ why\n[^]*\/\/ and why\n/);
});

Deno.test("a hook that the user tuned is neither doubled nor removed", () => {
  const { text, owned } = mergeSettings("s.json", undefined, [HOOK]);
  const tuned = text.replace('"type"', '"timeout": 5, "type"');
  equal(mergeSettings("s.json", tuned, [HOOK], owned).text, tuned);
  const removal = mergeSettings("s.json", tuned, [], owned);
  deepStrictEqual([removal.text, removal.kept], [tuned, ["hooks.Stop"]]);
});

Deno.test("an upgrade swaps only the entries that changed", () => {
  const first = mergeSettings("s.json", '{"permissions": {"allow": ["Mine"]}}', [RULE, HOOK]);
  const second = mergeSettings("s.json", first.text, [OTHER_RULE], first.owned);
  equal(second.text, '{"permissions": {"allow": ["Mine", "Bash(maestro fail *)"]}}');
});

Deno.test("a key that the file needs stays as long as the user's entries do", () => {
  const wanted = [{ at: ["version"], value: 1, scaffold: true }, HOOK];
  const { text, owned } = mergeSettings("s.json", undefined, wanted);
  equal(mergeSettings("s.json", text, [], owned).text, undefined);
  const shared = text.replace('"hooks": {', '"hooks": {"mine": [1],');
  deepStrictEqual(read(mergeSettings("s.json", shared, [], owned).text), {
    version: 1,
    hooks: { mine: [1] },
  });
});

Deno.test("of two keys with one name, the one that counts is edited", () => {
  const { text } = mergeSettings("s.json", '{"permissions": {}, "permissions": {"allow": []}}', [RULE]);
  deepStrictEqual(JSON.parse(text), { permissions: { allow: [RULE.item] } });
});

Deno.test("a file that cannot be parsed, or has another shape, is refused with the place", () => {
  const refuses = (file, text, message) =>
    throws(() => mergeSettings(file, text, [SERVER, RULE]), { message });
  refuses(
    "s.json",
    '{\n  "a": 1\n  "b": 2\n}',
    'Cannot merge into "s.json": comma expected at line 3, column 3',
  );
  refuses("s.json", "[]", /the top level should be an object/);
  refuses("s.json", '{"permissions": {"allow": "all"}}', /"permissions.allow" should be a list/);
  refuses("s.json", '{"permissions": null}', /"permissions" should be an object/);
  refuses("c.toml", 'a = 1\nb = "x\n', /"c.toml": .* at line 2/);
});

Deno.test("TOML gains one table and loses the same", () => {
  for (
    const original of [undefined, 'model = "x" # mine', '# é\r\n[mcp_servers.other]\r\ncommand = "o"\r\n']
  ) {
    const merged = mergeSettings("c.toml", original, [SERVER]);
    equal(parseToml(merged.text).mcp_servers.maestro.command, "maestro");
    deepStrictEqual(mergeSettings("c.toml", merged.text, [SERVER], merged.owned), merged);
    equal(mergeSettings("c.toml", merged.text, [], merged.owned).text, original);
  }
});

Deno.test("a server of the user's own by our name is kept", () => {
  const theirs = '[mcp_servers.maestro]\ncommand = "/opt/maestro"\n';
  const merged = mergeSettings("c.toml", theirs, [SERVER]);
  deepStrictEqual([merged.text, merged.kept], [theirs, ["mcp_servers.maestro"]]);
  equal(mergeSettings("c.toml", theirs, [], merged.owned).text, theirs);
});

Deno.test("a hook that the user has retuned is not added a second time", () => {
  const stock = { at: HOOK.at, item: { matcher: "A", hooks: [{ ...HOOK.item.hooks[0], timeout: 300 }] } };
  const { text, owned } = mergeSettings("s.json", undefined, [stock]);
  for (const edited of [text.replace("300", "900"), text.replace('"A"', '"A|B"')]) {
    const again = mergeSettings("s.json", edited, [stock], owned);
    deepStrictEqual([again.text, again.kept], [edited, ["hooks.Stop"]]);
  }
});

Deno.test("a permission that the user has taken away is not granted again", () => {
  const { text, owned } = mergeSettings("s.json", undefined, [RULE, OTHER_RULE]);
  const edited = text.replace(/,\s*"Bash\(maestro fail \*\)"/, "");
  const again = mergeSettings("s.json", edited, [RULE, OTHER_RULE], owned);
  deepStrictEqual([again.text, again.kept], [edited, ["permissions.allow"]]);
  equal(mergeSettings("s.json", edited, [RULE, OTHER_RULE], again.owned).text, edited);
  // With all of them gone, the file was replaced.
  equal(read(mergeSettings("s.json", "{}", [RULE, OTHER_RULE], owned).text).permissions.allow.length, 2);
});

Deno.test("removing a TOML table never joins the lines around it", () => {
  const { text, owned } = mergeSettings("c.toml", "# mine", [SERVER]);
  const removed = mergeSettings("c.toml", `${text}[tools]\nweb = false\n`, [], owned);
  equal(removed.text, "# mine\n[tools]\nweb = false\n");
});
