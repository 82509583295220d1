import { diffWordsWithSpace, structuredPatch } from "diff";
import { type ReactNode, useMemo } from "react";

interface Row {
  sign: string;
  content: ReactNode;
}

/** Past this, two texts have so little in common that the search is cut short. */
const MAX_EDITS = 3000;

/** The lines that differ between two texts, with a little around them and the changed words marked. */
export function Difference({ before, after }: { before: string; after: string }): ReactNode {
  const hunks = useMemo(() => {
    const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
    return patch?.hunks.map(({ newStart, lines }) => ({ newStart, rows: rowsOf(lines) }));
  }, [before, after]);
  if (!hunks) return <p className="hint">Nearly everything changed.</p>;
  return (
    <div className="difference">
      {hunks.map(({ newStart, rows }) => (
        <section key={newStart}>
          <p className="hint">Line {newStart}</p>
          {rows.map(({ sign, content }, index) => (
            <div key={index} data-tone={sign === "+" ? "green" : sign === "-" ? "red" : undefined}>
              <span>{sign === "-" ? "−" : sign}</span>
              <span>{content}</span>
            </div>
          ))}
        </section>
      ))}
    </div>
  );
}

function rowsOf(lines: string[]): Row[] {
  const real = lines.filter((line) => !line.startsWith("\\"));
  const rows: Row[] = real.map((line) => ({ sign: line[0], content: line.slice(1) }));
  for (
    const { index, 1: removed, 2: added } of rows.map(({ sign }) => sign).join("").matchAll(/(-+)(\+*)/g)
  ) {
    for (let n = 0; n < Math.min(removed.length, added.length); n++) {
      const [old, now] = [index + n, index + removed.length + n];
      const words = diffWordsWithSpace(real[old].slice(1), real[now].slice(1), { maxEditLength: 40 });
      if (!words) continue;
      rows[old].content = words.map((w, key) =>
        w.removed ? <del key={key}>{w.value}</del> : !w.added && w.value
      );
      rows[now].content = words.map((w, key) =>
        w.added ? <ins key={key}>{w.value}</ins> : !w.removed && w.value
      );
    }
  }
  return rows;
}
