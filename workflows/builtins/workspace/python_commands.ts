// Python's commands. Each makes an environment in the checkout, since a shared one imports the user's own code.
import { parse } from "smol-toml";
import { commandLine, isValues, type Json, own, type Values, WINDOWS } from "../../../engine/pack.ts";
import type { Commands, ProjectFolder } from "./toolchains.ts";

const NEW_ENVIRONMENT = `${WINDOWS ? "python" : "python3"} -m venv .venv`;
const PROGRAMS = WINDOWS ? ".venv/Scripts" : ".venv/bin";
const PYTHON = `${PROGRAMS}/python`;
const PYTEST = /\bpytest\b/;

export function pythonCommands(folder: ProjectFolder): Partial<Commands> {
  const text = folder.read("pyproject.toml");
  const requirements = folder.find(
    /^(?:requirements(?:[-_.]?(?:dev|tests?|testing))?|requirements\/(?:base|tests?)|(?:dev|test)[-_]requirements)\.txt$/,
  );
  const usesPytest = folder.has("pytest.ini") || folder.find(/^(?:tests?\/)?conftest\.py$/).length > 0 ||
    ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", ...requirements].some((name) =>
      PYTEST.test(folder.read(name))
    );
  // pytest also finds the tests of unittest, wherever they are.
  const runner = usesPytest
    ? "-m pytest"
    : folder.has("manage.py")
    ? "manage.py test"
    : folder.has("tests/__init__.py")
    ? "-m unittest"
    : folder.find(/(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/).length > 0 && "-m pytest";
  if (!runner) return {};

  const project = readToml(text);
  const extra = holdingPytest(tableAt(project, "project", "optional-dependencies"));
  const groups = tableAt(project, "dependency-groups");
  const group = holdingPytest(groups);
  const test = `${PYTHON} ${runner}`;
  if (folder.has("uv.lock") && (runner !== "-m pytest" || PYTEST.test(folder.read("uv.lock")))) {
    const members = text.includes("[tool.uv.workspace]") ? ["--all-packages"] : [];
    const wanted = group ? ["--group", group] : extra ? ["--extra", extra] : [];
    return { setup: commandLine(["uv", "sync", "--frozen", ...members, ...wanted]), test };
  }
  if (folder.has("poetry.lock") || /^\[tool\.poetry\]/m.test(text)) {
    const named = holdingPytest(tableAt(project, "tool", "poetry", "group")) ?? group;
    const install = commandLine([
      "poetry",
      "install",
      ...named ? ["--with", named] : extra ? ["-E", extra] : [],
    ]);
    return { setup: `${NEW_ENVIRONMENT} && (. ${PROGRAMS}/activate && ${install})`, test };
  }
  const listed = group ? groups[group] : [];
  const packages = [
    ...folder.has("setup.py") || project.project ? ["-e", extra ? `.[${extra}]` : "."] : [],
    ...requirements.flatMap((name) => ["-r", name]),
    ...Array.isArray(listed) ? listed.filter((item) => typeof item === "string") : [],
  ];
  if (runner === "-m pytest" && !packages.includes("pytest")) packages.push("pytest");
  const install = packages.length ? ` && ${PYTHON} -m pip install -q ${commandLine(packages)}` : "";
  return { setup: NEW_ENVIRONMENT + install, test };
}

/** A manifest that cannot be read is for the setup command to complain of. */
function readToml(text: string): Values {
  try {
    const value: Json = JSON.parse(JSON.stringify(parse(text)));
    return isValues(value) ? value : {};
  } catch {
    return {};
  }
}

function tableAt(values: Values, ...keys: string[]): Values {
  return keys.reduce((table, key) => {
    const inner = own(table, key);
    return isValues(inner) ? inner : {};
  }, values);
}

/** The name of the list of dependencies that has pytest, the one called `test` or the like first. */
function holdingPytest(lists: Values): string | undefined {
  const names = Object.keys(lists).filter((name) => PYTEST.test(JSON.stringify(lists[name])));
  return names.find((name) => name.startsWith("test")) ?? names[0];
}
