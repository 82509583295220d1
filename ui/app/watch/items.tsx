import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { truncate } from "../../../engine/base/text.ts";
import { itemName } from "../../standing.ts";
import { IconButton, Search, Switch } from "../parts/controls.tsx";
import { useKeptScroll, useViewState } from "../parts/view_state.ts";
import { count } from "../parts/words.ts";
import { type Status, STATUSES, type Statuses, tally } from "./statuses.ts";

const PAGE = 120;
const URGENCY = Object.keys(STATUSES);

/** The items of a map, those that need attention first. However many there are, one page is drawn. */
export function Items(
  { map, statuses, onOpen }: { map: string; statuses: Statuses; onOpen(index: number): void },
): ReactNode {
  const key = `items ${statuses.run.state.slug} ${map}`;
  const [only, setOnly] = useViewState<Status | "all">(`${key} status`, "all");
  const [query, setQuery] = useViewState(`${key} query`, "");
  const [wantedPage, setPage] = useViewState(`${key} page`, 0);
  const scroll = useKeptScroll(key);
  const items = useMemo(() => {
    const values = statuses.run.entry(map)?.items ?? [];
    return statuses.ofItems(map).map((status, index) => ({ status, index, name: itemName(values[index]) }))
      .sort((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
  }, [map, statuses]);
  const counts = tally(items.map(({ status }) => status));
  const matching = items.filter(({ status, name }) =>
    (only === "all" || status === only) && name.toLowerCase().includes(query.toLowerCase())
  );
  const pages = Math.max(1, Math.ceil(matching.length / PAGE));
  const page = Math.min(wantedPage, pages - 1);

  return (
    <section className="items" aria-label="Items">
      <div className="row">
        <h2 className="grow">{count(items.length, "item")}</h2>
        <Search label="Find an item" query={query} onChange={setQuery} />
      </div>
      <div className="shares" aria-hidden>
        {counts.map(([status, n]) => (
          <span key={status} data-tone={STATUSES[status].tone} style={{ flex: n }} />
        ))}
      </div>
      <div className="row wrap">
        <Switch<Status | "all">
          label="Show"
          value={only}
          onChange={(status) => (setOnly(status), setPage(0))}
          choices={[
            ["all", "All"],
            ...counts.map(([status, n]) =>
              [status, `${STATUSES[status].words} ${n.toLocaleString("en")}`] as const
            ),
          ]}
        />
        <span className="grow" />
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          data-repeats
          disabled={!page}
          onClick={() =>
            setPage(page - 1)}
        />
        <span className="hint">{page + 1} of {pages}</span>
        <IconButton
          icon={ChevronRight}
          label="Next page"
          data-repeats
          disabled={page === pages - 1}
          onClick={() => setPage(page + 1)}
        />
      </div>
      <ul ref={scroll}>
        {matching.slice(page * PAGE, (page + 1) * PAGE).map(({ status, index, name }) => {
          const { icon: Icon, tone, words } = STATUSES[status];
          return (
            <li key={index}>
              <button
                type="button"
                data-tone={tone}
                data-status={status}
                title={truncate(name, 300)}
                onClick={() => onOpen(index)}
              >
                <Icon role="img" aria-label={words} />
                <span className="clip grow">{truncate(name, 80)}</span>
                <small>{index}</small>
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
