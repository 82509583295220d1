// Seeded random native workflows that use every node type. A seed always gives the same files.
import { BUILTINS } from "../../mod.ts";
import { compile } from "../../engine/workflow/compile.ts";

export class Random {
  constructor(private seed: number) {}

  /** From 0 up to 1 (mulberry32). */
  next() {
    let bits = this.seed = this.seed + 0x6d2b79f5 | 0;
    bits = Math.imul(bits ^ bits >>> 15, bits | 1);
    bits ^= bits + Math.imul(bits ^ bits >>> 7, bits | 61);
    return ((bits ^ bits >>> 14) >>> 0) / 2 ** 32;
  }

  chance(odds: number) {
    return this.next() < odds;
  }

  between(least: number, most: number) {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }
}

/** The few words that inputs, outputs, options and conditions share, so that conditions often matter. */
export const WORDS = ["a", "b", "c"];

const LEAVES = ["agent", "agent", "script", "builtin", "gate", "gate", "gate", "interview"];
const CONTAINERS = ["subworkflow", "subworkflow", "parallel", "map", "dag", "dag"];

interface Setting {
  depth: number;
  /** Placeholders that the enclosing scopes offer. */
  outer: string[];
  kind: "file" | "branch" | "item" | "dag";
}

class Author {
  readonly files: Record<string, string> = {};
  #count = 0;

  constructor(readonly random: Random) {}

  file(path: string, depth: number) {
    const { nodes, readable } = this.#graph({ depth, outer: ["inputs.mode", "inputs.flag"], kind: "file" });
    const inputs = { mode: { default: "a" }, flag: { type: "boolean", default: false } };
    const defaults = { on_missing: this.random.pick(["empty", "empty", "empty", "fail", "abort-run"]) };
    this.files[path] = JSON.stringify(
      { inputs, defaults, outputs: { word: this.#cite(readable) }, nodes },
      null,
      1,
    );
  }

  #graph({ depth, outer, kind }: Setting) {
    const { random } = this;
    const types = [...LEAVES, ...depth < 2 ? CONTAINERS : []]
      .filter((type) => kind !== "branch" || (type !== "parallel" && type !== "interview"));
    const size = random.between(1, depth ? 3 : 5) + Number(kind === "dag");
    const ids = Array.from({ length: size }, () => `s${this.#count++}`);
    const readable = [...outer];
    const nodes = ids.map((id, index) => {
      const before = [...readable];
      const { offers, ...node } = this.#node(id, random.pick(types), { depth, outer: before, kind });
      readable.push(...offers.map((name: string) => `steps.${id}.${name}`), `steps.${id}.status`);
      if (random.chance(0.2)) node.when = this.#condition(before);
      return Object.assign(
        node,
        kind === "dag" ? this.#needs(node, ids, index) : this.#routes(node, ids, index, readable),
      );
    });
    return { nodes, readable };
  }

  // deno-lint-ignore no-explicit-any
  #node(id: string, type: string, { depth, outer }: Setting): Record<string, any> {
    const { random } = this;
    const inner = (kind: Setting["kind"], more: string[] = []) =>
      this.#graph({ depth: depth + 1, outer: [...outer, ...more], kind });
    const policy = () => random.pick(["fail_all", "fail_all", "continue", "ask"]);
    const outputs = { word: random.chance(0.7) ? WORDS : "string", ok: "boolean" };
    const work = { offers: ["outputs.word", "outputs.ok"], outputs };
    switch (type) {
      case "agent":
        return {
          id,
          instruction: "Work.",
          outputs: { ...outputs, detail: "object", score: "number" },
          offers: [...work.offers, "outputs.detail.word", "outputs.score"],
          ...random.chance(0.2) &&
            { artifact: `out/${id}.md`, checks: [{ file_nonempty: { path: `out/${id}.md` } }] },
        };
      case "script":
        return { id, type, run: ["true"], ...work, offers: [...work.offers, "outputs.exit_code"] };
      case "builtin":
        return random.chance(0.6)
          ? { id, type, call: "set", with: { word: this.#cite(outer) }, offers: ["outputs.word"] }
          : {
            id,
            type,
            call: "compare",
            with: { value: this.#cite(outer), in: [random.pick(WORDS)] },
            offers: ["outputs.condition"],
          };
      case "gate": {
        const options = WORDS.slice(0, random.between(2, 3)).map((word) => ({
          id: word,
          label: word,
          to: "end",
        }));
        return {
          id,
          type,
          prompt: "Go on?",
          options,
          offers: ["outputs.choice", "outputs.choice", "outputs.choice"],
        };
      }
      case "interview":
        return {
          id,
          type,
          artifact: `out/${id}.json`,
          sections: [{ id: "q", title: "Q", proposal: "So." }],
          offers: [],
        };
      case "subworkflow": {
        this.file(`${id}.yaml`, depth + 1);
        const inputs = {
          ...random.chance(0.6) && { mode: this.#cite(outer) },
          ...random.chance(0.3) && { flag: random.pick(["${inputs.flag}", this.#cite(outer)]) },
        };
        return { id, type, workflow: `${id}.yaml`, inputs, offers: ["outputs.word", "outputs.word"] };
      }
      case "parallel": {
        const branches = ["l", "r"].map((lane) => ({ id: lane, steps: inner("branch").nodes }));
        const offers = branches.flatMap((
          { id, steps },
        ) => [
          `branches.${id}.status`,
          ...steps.at(-1)!.type === "gate" ? [`branches.${id}.outputs.choice`] : [],
        ]);
        return {
          id,
          type,
          branches,
          join: random.pick(["all", "all", "any"]),
          on_branch_fail: policy(),
          offers,
        };
      }
      case "map": {
        const over = random.chance(0.5) ? WORDS.slice(0, random.between(1, 3)) : this.#cite(outer);
        const steps = inner("item", ["loop.item"]).nodes;
        return {
          id,
          type,
          over,
          steps,
          concurrency: random.between(1, 2),
          on_item_fail: policy(),
          offers: ["outputs.count", "outputs.failed"],
        };
      }
      default: {
        const { nodes, readable } = inner("dag");
        const offers = readable.slice(outer.length).filter((name) =>
          nodes.some((node) => name.startsWith(`steps.${node.id}.`))
        );
        return {
          id,
          type,
          steps: nodes,
          outputs: { word: this.#cite(readable) },
          offers: ["outputs.word", random.pick(offers)],
        };
      }
    }
  }

  // deno-lint-ignore no-explicit-any
  #routes(node: Record<string, any>, ids: string[], index: number, readable: string[]) {
    const { random } = this;
    const next = ids[index + 1] ?? "end";
    const anywhere = () => random.pick([...ids, ...ids.slice(index + 1), "end", "abort"]);
    const cap = random.chance(0.3) &&
      { max_visits: random.between(1, 2), on_exhausted: random.pick([...ids, "ask", "abort"]) };
    if (node.type === "gate") {
      node.options.forEach((option: { to: string }, place: number) =>
        option.to = !place || random.chance(0.4) ? next : anywhere()
      );
      return { ...cap, ...node.when && { next } };
    }
    const routes = Array.from(
      { length: random.pick([0, 1, 1, 2]) },
      () => ({ when: this.#condition(readable), to: anywhere() }),
    );
    const [first] = routes;
    const last = first && random.chance(0.5) ? first.to : next;
    if (last !== next) first.to = next;
    return { ...cap, routes: [...routes, { to: last }], ...this.#failure(node, ids) };
  }

  // deno-lint-ignore no-explicit-any
  #needs(node: Record<string, any>, ids: string[], index: number) {
    if (node.type === "gate" && this.random.chance(0.7)) node.options.at(-1).to = "abort";
    return {
      needs: ids.slice(0, index).filter(() => this.random.chance(0.6)),
      ...this.#failure(node, ids.filter((id) => id !== node.id)),
    };
  }

  #failure({ type }: { type?: string }, ids: string[]) {
    if (type === "gate" || type === "interview") return {};
    const { random } = this;
    const on_fail = random.pick([
      "ask",
      "abort",
      "abort",
      "abort",
      "continue",
      "abort-run",
      random.pick(ids),
    ]);
    return { on_fail, retries: random.pick([0, 0, 1]), ...random.chance(0.1) && { timeout: 60 } };
  }

  /** Mostly something recent. */
  #cite(readable: string[]) {
    return `\${${this.random.pick(this.random.chance(0.7) ? readable.slice(-4) : readable)}}`;
  }

  #condition(readable: string[]): string {
    const { random } = this;
    if (random.chance(0.1)) return `not ${this.#condition(readable)}`;
    if (random.chance(0.15)) {
      return `(${this.#condition(readable)} ${random.pick(["and", "or"])} ${this.#condition(readable)})`;
    }
    const subject = this.#cite(readable);
    if (random.chance(0.1)) {
      return `${subject} ${random.pick(["==", "!=", "<", "in"])} ${this.#cite(readable)}`;
    }
    const order = ` ${random.pick(["<", "<=", ">", ">="])} ${random.between(0, 2)}`;
    if (/(?:word|mode|item)\}/.test(subject) && random.chance(0.1)) {
      return subject.replace("}", ".length}") + order;
    }
    if (/(?:score|count|failed|exit_code)\}/.test(subject) && random.chance(0.7)) return subject + order;
    if (/(?:ok|flag|condition|score|count|failed|exit_code)\}/.test(subject)) {
      return subject + random.pick(["", " == false", " != 0"]);
    }
    const word = () => random.pick(subject.endsWith("status}") ? ["done", "skipped", "failed"] : WORDS);
    return subject +
      random.pick([
        ` == ${word()}`,
        ` != ${word()}`,
        ` in [${word()}, ${word()}]`,
        ` not in [${word()}]`,
        "",
      ]);
  }
}

/** The files of one workflow, entered at `main.yaml`. Some have lint errors. */
function randomWorkflow(seed: number) {
  const author = new Author(new Random(seed));
  author.file("main.yaml", 0);
  return author.files;
}

export function sourcesOf(files: Record<string, string>) {
  return { read: (path: string) => files[path], list: () => [], builtins: BUILTINS };
}

/** The first `count` workflows that compile, from a seed on. */
export function* randomPlans(count: number, firstSeed = 1) {
  for (let seed = firstSeed; count > 0; seed++) {
    const files = randomWorkflow(seed);
    const { plan } = compile("main.yaml", sourcesOf(files));
    if (!plan) continue;
    count--;
    yield { seed, files, plan };
  }
}
