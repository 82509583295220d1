/**
 * What every benchmark is made of: scratch projects, timed processes, and rows of results.
 *
 * @module
 */
import { dirname, join } from "pathe";

export interface Row {
  name: string;
  /** The median. */
  ms: number;
  /** Peak resident memory, where a process was timed. */
  mb?: number;
  referenceMs?: number;
  referenceMb?: number;
  /** Bare Deno, timed between the same samples. */
  bareMs?: number;
  target?: { text: string; met: boolean | undefined };
}

export interface Rig {
  /** The argv that starts Maestro, the reference and an empty Deno program. */
  maestro: string[];
  reference?: string[];
  bare: string[];
  /** How many samples make a median. */
  samples: number;
}

/**
 * The variables of a timed process. Deno reads its cache's whole log at each start, and that of a checkout in which
 * tests have run is many times a user's.
 */
const ENVIRONMENT = { NO_COLOR: "1", DENO_DIR: Deno.makeTempDirSync({ prefix: "maestro-bench-cache-" }) };
addEventListener("unload", () => Deno.removeSync(ENVIRONMENT.DENO_DIR, { recursive: true }));

/** A temporary folder. Use with `using`. */
export class Scratch {
  readonly root: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "maestro-bench-" }));

  constructor(files: Record<string, string> = {}) {
    Deno.mkdirSync(join(this.root, ".git"));
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  write(path: string, text: string): void {
    Deno.mkdirSync(dirname(join(this.root, path)), { recursive: true });
    Deno.writeTextFileSync(join(this.root, path), text);
  }

  remove(path: string): void {
    Deno.removeSync(join(this.root, path), { recursive: true });
  }

  /** Runs a program here to its end. @throws {Error} If it fails, since the time of a failure means nothing. */
  run(argv: string[], stdin?: string): { ms: number; stdout: string; stderr: string } {
    // Through a file and the shell's `exec`, because a synchronous child cannot be given a pipe.
    if (stdin !== undefined) this.write("stdin.json", stdin);
    const [program, ...args] = stdin === undefined
      ? argv
      : ["sh", "-c", 'exec "$@" < stdin.json', "sh", ...argv];
    const started = performance.now();
    const result = new Deno.Command(program, { args, cwd: this.root, env: ENVIRONMENT }).outputSync();
    const ms = performance.now() - started;
    const [stdout, stderr] = [result.stdout, result.stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (!result.success) {
      throw new Error(
        `${argv.join(" ").slice(0, 300)} exited ${result.code}: ${stderr}${stdout.slice(0, 300)}`,
      );
    }
    return { ms, stdout, stderr };
  }

  /** Runs a program as `run` does, and gives its peak memory in MB where GNU time can tell it. */
  peakMemory(argv: string[], stdin?: string): number | undefined {
    if (Deno.build.os !== "linux") return void this.run(argv, stdin);
    const { stderr } = this.run(["/usr/bin/time", "-f", "%M", ...argv], stdin);
    return Number(stderr.trim().split("\n").at(-1)) / 1024;
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.root, { recursive: true });
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** One kind of call, made on Maestro and, if `reference` is given, on the reference in a project of its own. */
export interface ComparedCall {
  name: string;
  ours: Scratch;
  reference?: Scratch;
  /** The arguments of a sample. It may first make untimed calls, through `call`, to set the run up. */
  args(sample: number, call: (...args: string[]) => string, project: Scratch): string[];
  stdin?(sample: number): string;
  samples?: number;
}

/** Takes the samples in turn from each program, so that a slow moment of the machine falls on all of them. */
export function compare(
  rig: Rig,
  { name, ours, reference, args, stdin, samples = rig.samples }: ComparedCall,
): Row {
  const sides = [{
    argv: rig.maestro,
    project: ours,
    times: [] as number[],
    mb: undefined as number | undefined,
  }];
  if (rig.reference && reference) {
    sides.push({ argv: rig.reference, project: reference, times: [], mb: undefined });
  }
  const bare: number[] = [];
  // The first sample warms the caches and gives the peak memory; it is not timed.
  for (let sample = 0; sample <= samples; sample++) {
    for (const side of sides) {
      const { argv, project } = side;
      const words = [
        ...argv,
        ...args(sample, (...setup) => project.run([...argv, ...setup]).stdout, project),
      ];
      if (sample > 0) side.times.push(project.run(words, stdin?.(sample)).ms);
      else side.mb = project.peakMemory(words, stdin?.(sample));
    }
    if (sample > 0) bare.push(ours.run(rig.bare, stdin?.(sample)).ms);
  }
  const [own, theirs] = sides;
  return {
    name,
    ms: median(own.times),
    mb: own.mb,
    bareMs: median(bare),
    ...(theirs && { referenceMs: median(theirs.times), referenceMb: theirs.mb }),
  };
}

/** The median time of something done inside this process. */
export async function timeInProcess(
  samples: number,
  work: (sample: number) => Promise<unknown>,
): Promise<number> {
  const times: number[] = [];
  for (let sample = 0; sample < samples; sample++) {
    const started = performance.now();
    await work(sample);
    times.push(performance.now() - started);
  }
  return median(times);
}

/** Judges a row against the reference. */
export function fasterBy(row: Row, times: number): Row {
  const text = times === 1 ? "no slower" : `${times}x faster`;
  const met = row.referenceMs === undefined ? undefined : row.ms * times <= row.referenceMs;
  return { ...row, target: { text, met } };
}
