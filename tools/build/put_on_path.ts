import { cpSync, existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter } from "node:path";
import { basename, dirname, join, resolve } from "pathe";
import { findProgram, maestroVersion } from "../../cli/install/programs.ts";
import { describeError } from "../../engine/base/errors.ts";
import { compileBundle } from "./binary.ts";
import { writeLauncher } from "./launcher.ts";

const PROGRAM = Deno.build.os === "windows" ? "maestro.exe" : "maestro";
const ON_PATH = (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean).map((folder) =>
  resolve(folder)
);

function defaultFolder(): string {
  const denoRoot = Deno.env.get("DENO_INSTALL_ROOT")?.replace(/[\\/]bin$/, "");
  if (denoRoot) return resolve(denoRoot, "bin");
  const usual = [join(homedir(), ".deno/bin"), join(homedir(), ".local/bin")];
  return usual.find((folder) => ON_PATH.includes(folder)) ?? usual[0];
}

async function installBinary(folder: string, entry: string): Promise<string> {
  // A running binary cannot be written to, but it can be replaced.
  const draft = join(folder, `new-${PROGRAM}`);
  await compileBundle(entry, draft);
  Deno.renameSync(draft, join(folder, PROGRAM));
  return join(folder, PROGRAM);
}

/** The script gets a copy of the bundle, and of a Deno from npm, so that it outlives the checkout and npm's cache. */
function installScript(folder: string, entry: string, bundleFolder: string): string {
  rmSync(bundleFolder, { recursive: true, force: true });
  const isBundled = (path: string): boolean => path.endsWith(".js") || resolve(path) === dirname(entry);
  cpSync(dirname(entry), bundleFolder, { recursive: true, filter: isBundled });
  rmSync(join(folder, PROGRAM), { force: true });
  let deno = Deno.execPath();
  if (/[\\/]node_modules[\\/]/.test(deno)) cpSync(deno, deno = join(bundleFolder, basename(deno)));
  return writeLauncher(folder, join(bundleFolder, basename(entry)), deno);
}

/** Installs a bundle as a binary, or as a script if asked or if that fails. Gives what to tell the user. */
export async function putOnPath(
  bundle: string,
  { dir, script }: { dir?: string; script?: boolean },
): Promise<string> {
  const folder = resolve(dir ?? defaultFolder());
  const bundleFolder = join(folder, ".maestro-bundle");
  const existing = join(folder, PROGRAM);
  if (existsSync(existing) && !existsSync(bundleFolder) && !await maestroVersion(existing)) {
    throw new Error(`Cannot install: "${existing}" is another program\nChoose another folder with --dir.`);
  }
  Deno.mkdirSync(folder, { recursive: true });

  const binary = script ? undefined : await installBinary(folder, bundle).catch((error) => {
    // Compiling downloads a runtime, which a machine behind a firewall cannot.
    const cause = describeError(error).split("\n").at(-1)!.trim();
    console.error(
      `Installing a script that runs on this Deno, since no binary could be compiled (${cause}).`,
    );
    return undefined;
  });
  if (binary && existsSync(bundleFolder)) {
    const scripts = Deno.build.os === "windows"
      ? ["maestro", "maestro.cmd"].map((name) => join(folder, name))
      : [];
    for (const path of [bundleFolder, ...scripts]) rmSync(path, { recursive: true, force: true });
  }
  const installed = `Installed ${binary ?? installScript(folder, bundle, bundleFolder)}`;

  if (!ON_PATH.includes(folder)) return `${installed}\nAdd ${folder} to your PATH.`;
  const first = resolve(await findProgram("maestro") ?? existing);
  return dirname(first) === folder ? installed : `${installed}\nBut ${first} comes earlier on your PATH.`;
}
