// Copies the sealed final design into the project's own documentation.
import { join } from "pathe";
import { type Builtin, MaestroError, own } from "../../../engine/pack.ts";
import { featureOf } from "../feature.ts";
import { readSealed } from "../stored.ts";
import { FINAL, FOLD, type Fold } from "./fold.ts";

const PUBLISHED = "published.json";

export const publishDesign: Builtin<
  { slug?: string; to: string; sha256: string },
  { folder: string; count: number }
> = (args, context) => {
  const { files } = context;
  const feature = featureOf(args, context);
  const folder = args.to;
  const sealed = Object.entries(readSealed<Fold>(files, feature.path(FOLD), args.sha256).files);
  const earlier = feature.read<{ files: Record<string, string> }>(PUBLISHED)?.files;
  for (const [name, hash] of sealed) {
    if (feature.hash(FINAL + name) !== hash) {
      throw new MaestroError("transition", `${feature.path(FINAL + name)} has changed since it was sealed`);
    }
    const path = join(folder, name);
    if (![undefined, hash, own(earlier, path)].includes(files.hash(path))) {
      throw new MaestroError(
        "transition",
        `${path} holds other text, so nothing was published`,
        "Move it away and retry",
      );
    }
  }
  for (const [name] of sealed) files.write(join(folder, name), files.read(feature.path(FINAL + name))!);
  feature.write(PUBLISHED, {
    files: Object.fromEntries(sealed.map(([name, hash]) => [join(folder, name), hash])),
  });
  return { outputs: { folder, count: sealed.length } };
};
