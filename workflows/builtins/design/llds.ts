// Which repositories get a low-level design, and which of those are still due.
import type { Builtin } from "../../../engine/pack.ts";
import { type Feature, featureOf } from "../feature.ts";
import { pickNames, type Repo, reposOf } from "../workspace/repos.ts";
import { isCurrent } from "./documents.ts";
import { designedRepos, designOutlineOf, type DesignScope, HLD, lldOf, SCOPE } from "./layout.ts";

/** With a space on each side of every word, so that a name of several words is found whole. */
function spacedWords(text: string): string {
  return ` ${text.normalize().toLowerCase().match(/[\p{L}\d_](?:[\p{L}\d_.-]*[\p{L}\d_])?/gu)?.join(" ")} `;
}

/** The repositories that the HLD mentions; all of them when it mentions none. */
function mentioned(feature: Feature, names: string[]): string[] {
  const design = spacedWords(feature.files.read(feature.path(HLD)) ?? "");
  const found = names.filter((name) => design.includes(spacedWords(name)));
  return found.length ? found : names;
}

export const listLlds: Builtin<{ slug?: string }, { ask: boolean; repos: string; suggested: string }> = (
  args,
  context,
) => {
  const feature = featureOf(args, context);
  const names = reposOf(context.files).map(({ name }) => name);
  const scope = feature.read<DesignScope>(SCOPE);
  const settled = scope?.hld === feature.hash(HLD) && scope?.repos.every((repo) => names.includes(repo));
  return {
    outputs: {
      ask: names.length > 1 && !settled,
      repos: names.join(", "),
      suggested: mentioned(feature, names).join(", "),
    },
  };
};

export const selectLlds: Builtin<
  { slug?: string; choice?: "suggested" | "all" | "pick"; pick?: string },
  { llds: string[]; due: Repo[]; alone: boolean; interview: boolean; hld: string }
> = (args, context) => {
  const feature = featureOf(args, context);
  const all = reposOf(context.files);
  const names = all.map(({ name }) => name);
  const earlier = designedRepos(feature).filter((repo) => names.includes(repo));
  const repos = args.choice === "pick"
    ? pickNames(args.pick ?? "", names)
    : args.choice === "suggested"
    ? mentioned(feature, names)
    : args.choice === "all" || !earlier.length
    ? names
    : earlier;
  feature.write(SCOPE, { repos, hld: feature.hash(HLD) });
  const due = all.filter(({ name }) => repos.includes(name) && !isCurrent(feature, lldOf(name)));
  const llds = repos.map((repo) => feature.path(lldOf(repo)));
  const { small, hld } = designOutlineOf(feature);
  const alone = repos.length === 1 && due.length === 1;
  return { outputs: { llds, due, alone, interview: !small, hld: hld ? feature.path(HLD) : "" } };
};
