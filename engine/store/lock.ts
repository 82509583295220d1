import { MaestroError } from "../base/errors.ts";
import { setDeadline } from "./deadline.ts";
import { inFolder, writeError } from "./disk.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;

/** Callers in this process queue here, so that each lock ties up one thread at most. */
const queues = new Map<string, Promise<unknown>>();

/**
 * Runs `work` under an OS lock. The system frees it when its holder dies, so it is never expired or stolen.
 *
 * @param seconds How long to wait for it.
 * @throws {MaestroError} If it stays taken for that long.
 */
export function withLock<T>(path: string, work: () => T | Promise<T>, seconds?: number): Promise<T> {
  const result = (queues.get(path) ?? Promise.resolve()).then(async () => {
    const file = openLockFile(path);
    try {
      const patience = seconds ?? configuredTimeout();
      // A free lock needs no deadline, and a process's first timer takes a millisecond. Deno 1 can only wait.
      if (!file.tryLockSync?.(true)) await waitForLock(file, path, patience);
      return await work();
    } finally {
      file.close();
    }
  });
  const turn: Promise<unknown> = result.catch(() => {}).then(() =>
    queues.get(path) === turn && queues.delete(path)
  );
  queues.set(path, turn);
  return result;
}

function configuredTimeout(): number {
  const text = Deno.env.get("MAESTRO_LOCK_TIMEOUT") || DEFAULT_TIMEOUT_SECONDS;
  if (Number(text) >= 0) return Number(text);
  throw new MaestroError("usage", `MAESTRO_LOCK_TIMEOUT must be a number of seconds, not "${text}"`);
}

function openLockFile(path: string): Deno.FsFile {
  try {
    return inFolder(path, () => Deno.openSync(path, { write: true, create: true }));
  } catch (cause) {
    throw writeError(path, cause);
  }
}

function waitForLock(file: Deno.FsFile, path: string, seconds: number): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    const giveUp = (): void =>
      reject(
        new MaestroError(
          "setup",
          `Another process has held ${path} for more than ${seconds} s`,
          "Let it finish or stop it, then repeat the command; MAESTRO_LOCK_TIMEOUT sets how long to wait",
        ),
      );
    file.lock(true).then(resolve, reject).finally(setDeadline(seconds * 1000, giveUp));
  });
}
