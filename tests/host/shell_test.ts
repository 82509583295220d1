import { deepEqual, equal, match } from "node:assert/strict";
import * as fc from "fast-check";
import { renderArgv } from "../../engine/workflow/templates/shell.ts";
import { TestProject } from "../support/cli.ts";
import { findProgram, testNeeding } from "../support/needs.ts";

function run(argv, values, cwd) {
  const [program, ...args] = renderArgv(argv, (name) => values[name]);
  const { code, stdout, stderr } = new Deno.Command(program, { args, cwd }).outputSync();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Each prints `<`, the value and `>`; `show` would print several brackets for several words. */
const PORTABLE = [
  "show ${v}",
  'show "${v}"',
  "show '${v}'",
  "show \\${v}",
  "printf %s '<'${v}\">\"",
  'printf %s "$(show ${v})"',
  'printf %s "$(show "${v}")"',
  "printf %s \"$(show '${v}')\"",
  'printf %s "$( (show ${v}) )"',
  'printf %s "$(case a in a) show ${v};; esac)"',
  'show "$(case a in (b) ;; a) true;; esac)${v}"',
  'printf %s "`show ${v}`"',
  'printf %s "`show \\"${v}\\"`"',
  "x=`show '${v}'`; printf %s \"$x\"",
  'x=`y=\\`show ${v}\\`; printf %s "$y"`; printf %s "$x"',
  'x=$(cat <<EOF\n<${v}>\nEOF\n); printf %s "$x"',
  'x=$(cat <<EOF\n$(show ${v})\nEOF\n); printf %s "$x"',
  "x=$(cat <<'EOF'\n<${v}>\nEOF\n); printf %s \"$x\"",
  'x=$(cat <<-"E F"\n\t<${v}>\n\tE F\n); printf %s "$x"',
  ": <<A <<\\B\nit's ${v}\nA\n\"${v}\nB\nshow ${v}",
  "# it's ${v}\nshow ${v}",
  ': a#b; show ${v} # "${v}',
  "f() { show ${v}; }; f other",
  "set -- other; show ${v}",
  "show $${unset_name:-${v}}",
  'show "$${unset_name:-${v}}"',
  'x=${v}${v}; show "$${x#${v}}"',
  ": $((1 << 2)); show ${v}",
  "case ${v} in ${v}) show ${v};; esac",
];
const BASH_ONLY = [
  "show $'${v}'",
  ": $'it\\'s'; show ${v}",
  'a=(${v}); show "$${a[@]}"',
  'x=$(cat <<< "<"${v}">"); printf %s "$x"',
  "[[ ${v} == ${v} ]] && show ${v}",
  "cat <(show ${v})",
];
const AWKWARD = [
  ..." \t\n'\"\\`$*?[]{}();&|<>#~!é日",
  "$(touch ran)",
  "`touch ran`",
  "${v}",
  "EOF",
  "$1",
  "-n",
  "a",
];
const text = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 8 }).map((pieces) => pieces.join(""));

for (const [shell, forms] of [["sh", PORTABLE], ["bash", [...PORTABLE, ...BASH_ONLY]]]) {
  testNeeding(
    shell,
    findProgram(shell),
    `${shell}: a value stays one literal word however it is quoted`,
    () => {
      using project = new TestProject({ "file to glob": "" });
      const shuffled = fc.shuffledSubarray(forms, { minLength: forms.length });
      fc.assert(
        fc.property(text, shuffled, (v, lines) => {
          const script = ["show() { printf '<%s>' \"$@\"; }", ...lines].join("\n");
          const { stdout, stderr } = run([shell, "-c", script], { v }, project.root);
          deepEqual({ stdout, stderr }, { stdout: `<${v}>`.repeat(lines.length), stderr: "" });
          equal(project.exists("ran"), false);
        }),
        { seed: 4, numRuns: 40 },
      );
    },
  );
}

Deno.test("the rest of a quoted here-document stays literal", () => {
  const script = "cat <<'EOF'\n$HOME `id` \\n \\${v} EOF\\\nEOF\necho after";
  equal(run(["sh", "-c", script], { v: "$x" }).stdout, "$HOME `id` \\n \\$x EOF\\\nafter\n");
});

Deno.test("the author's own arguments keep their numbers", () => {
  const argv = ["sh", "-c", 'echo "$0|$1|$2|$#|$*|${v}"', "name", "one", "${w}"];
  equal(run(argv, { v: "a b", w: "two" }).stdout, "name|one|two|2|one two|a b\n");
});

Deno.test("more than nine values each reach their place", () => {
  const names = [..."abcdefghijkl"];
  const values = Object.fromEntries(names.map((name) => [name, name.toUpperCase()]));
  const script = `echo ${names.map((name) => `\${${name}}`).join("")}`;
  equal(run(["sh", "-c", script], values).stdout, "ABCDEFGHIJKL\n");
});

testNeeding("bash", findProgram("bash"), "a shell is found by path, behind a wrapper and among flags", () => {
  const starts = [
    ["/bin/sh", "-c"],
    ["env", "A=b", "bash", "-ec"],
    ["bash", "-euo", "pipefail", "-c"],
    ["bash", "--norc", "-c", "-o", "pipefail", "--"],
  ];
  for (const start of starts) equal(run([...start, "echo ${v}"], { v: "a;  b" }).stdout, "a;  b\n");
});

testNeeding("bash", findProgram("bash"), "arithmetic takes numbers and refuses anything else", () => {
  using project = new TestProject();
  const scripts = [
    "echo $((${n} + 1))",
    "(( x = ${n} + 1 )); echo $x",
    "echo $[${n} + 1]",
    "let x=${n}+1; echo $x",
    "declare -i x=${n}+1; echo $x",
    '[[ "${n}" -eq 2 ]] && echo 3',
    "[[ 1 -lt ${n} ]] && echo 3",
    "x=123; echo $${x:${n}}",
    "a[${n}]=3; echo $${a[2]}",
    "a=(1 2 3); echo $${a[${n}]}",
  ];
  for (const script of scripts) {
    equal(run(["bash", "-c", script], { n: 2 }).stdout, "3\n", script);
    const refused = run(["bash", "-c", script], { n: "a[$(touch ran)]" }, project.root);
    equal(refused.code, 2, script);
    match(refused.stderr, /^n is used in arithmetic, but is not a number/);
  }
  equal(project.exists("ran"), false);
  equal(run(["sh", "-c", "echo $(( $(printf %s ${v} | wc -c) + 1 ))"], { v: "a b" }).stdout, "4\n");
});

Deno.test("config is pasted as code, and without run-time values the argv is as written", () => {
  const lookup = (name) => ({ "config.test": "npm test && echo '", v: "x y" })[name];
  deepEqual(renderArgv(["sh", "-c", "${config.test}'"], lookup), ["sh", "-c", "npm test && echo ''"]);
  deepEqual(renderArgv(["grep", "-c", "${v}", "sh"], lookup), ["grep", "-c", "x y", "sh"]);
  deepEqual(renderArgv(["sh", "run.sh", "-c", "${v}"], lookup), ["sh", "run.sh", "-c", "x y"]);
  equal(run(["sh", "-c", "${config.say}${v}'"], { "config.say": "echo 'a ", v: "'b" }).stdout, "a 'b\n");
});
