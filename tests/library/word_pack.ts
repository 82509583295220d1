// A second pack, written as a program would write it: through mod.ts, with no casts.
import { defineBuiltin, MaestroError, type Pack } from "../../mod.ts";

export const WORD_PACK: Pack = {
  name: "words",
  builtins: {
    count_words: defineBuiltin({
      summary: "Count the words of a file",
      kind: "step",
      args: {
        path: { type: "string", required: true, description: "The file" },
        long: { type: "number", description: "How many words make it long" },
      },
      outputs: { words: "number", size: ["short", "long"] },
      load: () => ({ path, long = 3 }, { files }) => {
        const text = files.read(path);
        if (text === undefined) throw new MaestroError("usage", `Cannot find ${path}`);
        const words = text.trim().split(/\s+/).length;
        return { outputs: { words, size: words >= long ? "long" : "short" } };
      },
    }),
  },
};

export const MISTAKES = [
  defineBuiltin({
    summary: "Gives an output of the wrong type",
    kind: "step",
    args: {},
    outputs: { words: "number" },
    // @ts-expect-error: `words` is a number.
    load: () => () => ({ outputs: { words: "many" } }),
  }),
  defineBuiltin({
    summary: "Counts on an optional argument",
    kind: "step",
    args: { path: { type: "string", description: "The file" } },
    outputs: { length: "number" },
    // @ts-expect-error: `path` may be absent.
    load: () => ({ path }) => ({ outputs: { length: path.length } }),
  }),
];
