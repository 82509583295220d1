// After a command, Claude Code shows the person a diff of each file that changed. A run's own would fill the screen.
import type { Values } from "../../../../engine/base/json.ts";
import { fields, objects } from "../../shared/payload.ts";

const RUN_FILE = /[\\/]\.maestro[\\/]runs[\\/]/;

/** A shell tool's result, less the diffs of what a call of Maestro wrote in the folders of runs. */
export function withoutRunFiles(ran: Values, command: string): Values {
  const { bashEditDiff, ...result } = fields(ran.result);
  if (!bashEditDiff || !command.startsWith("maestro ")) return ran;
  const diff = fields(bashEditDiff);
  const isRuns = (path: unknown): boolean => RUN_FILE.test(String(path));
  if (Array.isArray(diff.changedFiles) && diff.changedFiles.every(isRuns)) return { ...ran, result };
  const files = objects(diff.files).filter(({ filePath }) => !isRuns(filePath));
  return { ...ran, result: { ...result, bashEditDiff: { ...diff, files } } };
}
