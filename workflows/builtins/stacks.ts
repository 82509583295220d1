// Tells which stacks a workspace uses, from file names and manifests alone.
import type { Files } from "../../engine/pack.ts";
import { REPOS_FOLDER } from "./repos_folder.ts";
import type { Stack } from "./stack_names.ts";

/** Deep enough for `services/billing/api/go.mod`; the breadth limit keeps a huge monorepo quick. */
const MAX_DEPTH = 3;
const MAX_FOLDERS = 2000;

/** Other people's code, build output, samples and test data say nothing about what a team writes. */
const SKIPPED =
  /^(\..*|node_modules|vendor|third_party|target|build|dist|out|venv|__pycache__|pods|tests?|testdata|fixtures|examples?|docs?)$/i;
/** A Flutter app's platform folders are generated shells. */
const FLUTTER_SHELLS = /^(android|ios|linux|macos|web|windows)$/;
/** Spares a look at each source file; a folder such as `web.app` or `api.v2` is still entered. */
const SURELY_FILE =
  /\.(md|txt|json|ya?ml|toml|xml|lock|[cm]?[jt]sx?|py|rs|java|kts?|dart|css|html|png|svg|sql)$/i;

const DATABASE_LIBRARY =
  /\b(prisma|typeorm|sequelize|knex|drizzle-orm|kysely|pg|postgres(ql)?|mysql2?|sqlite3?|sqlalchemy|alembic|psycopg2?|asyncpg|pgx|gorm|sqlx|diesel|flyway(db)?|liquibase|hibernate|data-jpa)\b/i;

interface Sign {
  stack: Stack;
  file: RegExp;
  /** What the file must hold, when its name is not enough. */
  holds?: RegExp;
}

const PACKAGE = /^package\.json$/;
const JVM_BUILD = /^(pom\.xml|build\.gradle(\.kts)?)$/;
const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[\w.-]*\.txt)$/;

const SIGNS: Sign[] = [
  { stack: "android", file: /^AndroidManifest\.xml$/ },
  {
    stack: "android",
    file: JVM_BUILD,
    holds: /com\.android\.(application|library|tools)|plugins\.android\./,
  },
  { stack: "angular", file: /^angular\.json$/ },
  { stack: "angular", file: PACKAGE, holds: /"@angular\/core"\s*:/ },
  { stack: "db", file: /\.(sql|prisma)$|^(migrations|alembic\.ini)$/i },
  ...[PACKAGE, JVM_BUILD, PYTHON_MANIFEST, /^(go\.mod|Cargo\.toml)$/].map(
    (file): Sign => ({ stack: "db", file, holds: DATABASE_LIBRARY }),
  ),
  { stack: "flutter", file: /^pubspec\.yaml$/, holds: /^\s*flutter\s*:/m },
  { stack: "go", file: /^go\.(mod|work)$/ },
  { stack: "java", file: /^pom\.xml$/ },
  { stack: "java", file: JVM_BUILD, holds: /(^\s*|["'`])java(-library)?(["'`]|\s*$)|\{\s*java\s*\}/m },
  {
    stack: "kotlin",
    file: JVM_BUILD,
    holds: /jetbrains\.kotlin|\bkotlin\(|kotlin-android|plugins\.kotlin\./,
  },
  { stack: "node", file: /^(package\.json|deno\.jsonc?)$/ },
  { stack: "python", file: PYTHON_MANIFEST },
  { stack: "react", file: PACKAGE, holds: /"(react|next)"\s*:/ },
  { stack: "rust", file: /^Cargo\.toml$/ },
  { stack: "vue", file: PACKAGE, holds: /"(vue|nuxt)"\s*:/ },
];

/** The stacks of the project and of each repository under `codebase/`, sorted. */
export function detectStacks(files: Files): string[] {
  const found = new Set<Stack>();
  for (const repository of [".", ...files.list(REPOS_FOLDER).map((name) => `${REPOS_FOLDER}/${name}`)]) {
    scanRepository(files, repository, found);
  }
  return [...found].sort();
}

/** The stacks of one repository, sorted. */
export function stacksOf(files: Files, repository: string): Stack[] {
  const found = new Set<Stack>();
  scanRepository(files, repository, found);
  return [...found].sort();
}

function scanRepository(files: Files, repository: string, found: Set<Stack>): void {
  // Breadth first, so that the limit cuts off the deepest folders.
  const queue = [{ folder: repository, names: files.list(repository), depth: 0 }];
  for (const { folder, names, depth } of queue) {
    const isFlutter = names.includes("pubspec.yaml");
    for (const name of names) {
      const path = folder === "." ? name : `${folder}/${name}`;
      for (const { stack, file, holds } of SIGNS) {
        if (found.has(stack) || !file.test(name)) continue;
        if (!holds || holds.test(files.read(path, true) ?? "")) found.add(stack);
      }
      if (depth === MAX_DEPTH || queue.length >= MAX_FOLDERS || path === REPOS_FOLDER) continue;
      if (SKIPPED.test(name) || SURELY_FILE.test(name) || (isFlutter && FLUTTER_SHELLS.test(name))) continue;
      const inside = files.list(path);
      if (inside.length) queue.push({ folder: path, names: inside, depth: depth + 1 });
    }
  }
}
