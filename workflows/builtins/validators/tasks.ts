import * as v from "valibot";
import { projectPath } from "../../../engine/pack.ts";
import type { Salvaged } from "../../../engine/pack_parsers.ts";
import { DataFile } from "./data_file.ts";
import { checkFeatureSlug, checkUnique, exactly, listOf, TEXT } from "./fields.ts";
import { validator } from "./report.ts";

const TEXTS = listOf(TEXT);
const AT_LEAST_ONE = "must hold at least one entry";
const SOME_TEXTS = v.pipe(TEXTS, v.minLength(1, AT_LEAST_ONE));

const SLICE = exactly("a slice", { group_id: TEXT, task_ids: SOME_TEXTS });
const TASK = exactly("a task", {
  id: TEXT,
  group_id: TEXT,
  title: TEXT,
  depends_on: TEXTS,
  reads: TEXTS,
  writes: SOME_TEXTS,
  test: TEXT,
  standards: TEXTS,
  needs_human_gate: v.boolean("must be true or false"),
});
const PLAN = exactly("the plan", {
  schema_version: v.literal(1),
  stack: TEXT,
  feature_slug: TEXT,
  context_manifest: exactly("the context manifest", { read_once: TEXTS, reference: TEXTS }),
  slices: v.pipe(listOf(SLICE), v.minLength(1, AT_LEAST_ONE)),
  tasks: v.pipe(listOf(TASK), v.minLength(1, AT_LEAST_ONE)),
});

type Slice = Salvaged<v.InferOutput<typeof SLICE>>;
type Task = Salvaged<v.InferOutput<typeof TASK>>;

type Counts = { task_count: number; slice_count: number; needs_human_gate: boolean };

export const validateTasks = validator<{ slug?: string }, Counts>(
  { task_count: 0, slice_count: 0, needs_human_gate: false },
  (report, args) => {
    const file = DataFile.read(report, "json");
    const plan = file?.shape(PLAN);
    if (!file || !plan) return;
    checkFeatureSlug(file, plan.feature_slug, args.slug);
    const tasks = Array.from(plan.tasks ?? [], (task) => task ?? {});
    const slices = Array.from(plan.slices ?? [], (slice) => slice ?? {});
    checkUnique(file, tasks.map(({ id }) => id), (index) => ["tasks", index, "id"]);
    checkUnique(file, slices.map(({ group_id }) => group_id), (index) => ["slices", index, "group_id"]);
    if (plan.tasks && plan.slices) checkOrder(file, tasks, slices);
    checkWrites(file, tasks);
    return {
      task_count: tasks.length,
      slice_count: slices.length,
      needs_human_gate: tasks.some((task) => task.needs_human_gate),
    };
  },
);

/** Each task is in its group's slice, once, after all that it depends on. */
function checkOrder(file: DataFile, tasks: Task[], slices: Slice[]): void {
  const groups = new Map(tasks.map(({ id, group_id }) => [id, group_id]));
  const positions = new Map<string | undefined, number>();
  slices.forEach(({ group_id, task_ids }, sliceIndex) =>
    task_ids?.forEach((id, index) => {
      const refuse = (message: string): void =>
        file.error(["slices", sliceIndex, "task_ids", index], message);
      if (!groups.has(id)) refuse(`there is no task "${id}": add it, or remove it from the slice`);
      else if (group_id && (groups.get(id) ?? group_id) !== group_id) {
        refuse(`"${id}" belongs to group "${groups.get(id)}": list it only in that slice`);
      } else if (positions.has(id)) refuse(`"${id}" is listed twice: keep one`);
      else positions.set(id, index);
    })
  );
  tasks.forEach(({ id, group_id, depends_on }, taskIndex) => {
    if (!id || !group_id) return;
    const position = positions.get(id);
    if (position === undefined) {
      file.error(
        ["tasks", taskIndex, "id"],
        `"${id}" is not in a slice of its group "${group_id}": list it there`,
      );
    }
    depends_on?.forEach((other, index) => {
      const refuse = (why: string): void =>
        file.error(["tasks", taskIndex, "depends_on", index], `"${id}" depends on "${other}", ${why}`);
      if (!groups.has(other)) refuse("which is not a task: correct the id");
      else if ((groups.get(other) ?? group_id) !== group_id) {
        refuse("of another group: put both in one slice");
      } else if ((positions.get(other) ?? -1) >= (position ?? Infinity)) {
        refuse("which does not come before it: reorder the slice, or drop the dependency");
      }
    });
  });
}

interface Write {
  group: string;
  path: string;
}

/** A file or folder, with one write per group of it and of anything in it. Two groups are enough to clash. */
interface Place {
  here: Write[];
  within: Write[];
  children: Map<string, Place>;
}

/** Slices run side by side, so no two may write one file, however it is spelt or whichever folder holds it. */
function checkWrites(file: DataFile, tasks: Task[]): void {
  const newPlace = (): Place => ({ here: [], within: [], children: new Map() });
  const root = newPlace();
  tasks.forEach(({ group_id: group, writes }, taskIndex) =>
    writes?.forEach((path, index) => {
      if (!group || !path) return;
      const at = ["tasks", taskIndex, "writes", index];
      const segments = segmentsOf(path);
      if (!segments) return file.error(at, `"${path}" is outside the repository: give a path relative to it`);
      const rival = (writes: Write[]): Write | undefined => writes.find((write) => write.group !== group);
      const note = (writes: Write[]): void => {
        if (writes.length < 2 && writes[0]?.group !== group) writes.push({ group, path });
      };
      let place = root;
      let clash: Write | undefined;
      for (const segment of segments) {
        clash ??= rival(place.here);
        note(place.within);
        const child = place.children.get(segment) ?? newPlace();
        place.children.set(segment, child);
        place = child;
      }
      clash ??= rival(place.here) ?? rival(place.within);
      note(place.here);
      if (!clash) return;
      const advice = "put both tasks in one slice, or give the file to one";
      file.error(at, `"${path}" overlaps "${clash.path}", which group "${clash.group}" writes: ${advice}`);
    })
  );
}

/** Case is ignored, as macOS and Windows ignore it. A pattern claims the folder that it starts in. */
function segmentsOf(path: string): string[] | undefined {
  const segments = projectPath(path.trim().normalize().toLowerCase())?.split("/");
  const pattern = segments?.findIndex((segment) => segment.includes("*")) ?? -1;
  return segments?.slice(0, pattern < 0 ? undefined : pattern).filter((name) => name !== "" && name !== ".");
}
