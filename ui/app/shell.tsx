import { Activity, Contrast, FlaskConical, Hand, LayoutList, PencilRuler, Unplug } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { RunRow } from "../protocol.ts";
import { NoFile } from "./library/file_picker.tsx";
import { LibraryView } from "./library/library_view.tsx";
import { Boundary } from "./parts/boundary.tsx";
import { Badge, IconButton, Notice } from "./parts/controls.tsx";
import { Overlays } from "./parts/overlays.tsx";
import { unlessSame, usePolled } from "./parts/polling.ts";
import { useRemembered } from "./parts/remembered.ts";
import { labelOfKey } from "./parts/words.ts";
import { draftOf, refresh, useProject } from "./project.ts";
import { linkTo, useRoute, VIEWS } from "./route.ts";
import { NotificationButton } from "./watch/notifications.tsx";

const ICONS = { workflows: LayoutList, build: PencilRuler, try: FlaskConical, watch: Activity };

/** `preloaded` says that the project has been read already. */
export function Shell({ preloaded }: { preloaded: boolean }): ReactNode {
  const { view, subject } = useRoute();
  const host = useProject((project) => project.host);
  const name = useProject((project) => project.workspace.name);
  const isOpen = useProject((project) => draftOf(subject, project) !== undefined);
  const disk = usePolled(host, 2000, () => refresh().then(() => true));
  const runs = usePolled<RunRow[]>(
    host,
    view === "watch" ? 1000 : 3000,
    async (last) => unlessSame(last, await host.runs?.list() ?? []),
  );
  const waiting = runs.value?.reduce((sum, { askCount = 0 }) => sum + askCount, 0) ?? 0;
  // Build and Try are about the same file, and each view is as it was left.
  const subjects = useRef({ workflows: "", build: "", try: "", watch: "" }).current;
  if (view === "watch") subjects.watch = subject;
  else if (isOpen) subjects.build = subjects.try = subject;

  useEffect(() => {
    const title = [subject.split("/").at(view === "watch" ? 0 : -1), name, "Maestro"].filter(Boolean).join(
      " · ",
    );
    document.title = waiting ? `(${waiting}) ${title}` : title;
  }, [waiting, subject, name]);

  // The list of workflows is drawn first, then linted, and only then are the other views started.
  const loaded = preloaded || disk.value !== undefined;
  const listed = useAfterPaint(loaded);
  const wantsGraphs = useAfterPaint(listed) || view !== "workflows";
  const [graphViews, setGraphViews] = useState<typeof import("./graph_views.ts")>();
  useEffect(() => void (wantsGraphs && import("./graph_views.ts").then(setGraphViews)), [wantsGraphs]);

  const content = (): ReactNode => {
    if (view === "workflows") return <LibraryView lint={listed} onStarted={runs.again} />;
    if (!graphViews) return null;
    const { BuildView, TryView, WatchView } = graphViews;
    if (view === "watch") return <WatchView subject={subject} runs={runs} />;
    if (!isOpen) return <NoFile view={view} file={subject} />;
    return view === "build"
      ? <BuildView key={subject} file={subject} />
      : <TryView key={subject} file={subject} />;
  };
  return (
    <>
      <header className="masthead">
        <div className="row">
          <Logo />
          <span className="brand">Maestro</span>
          <span className="project clip">{name}</span>
          {host.kind !== "server" && <Badge>Offline</Badge>}
        </div>
        <nav className="views" aria-label="Views">
          {VIEWS.map((one) => {
            const Icon = ICONS[one];
            return (
              <a key={one} href={linkTo(one, subjects[one])} aria-current={one === view ? "page" : undefined}>
                <Icon aria-hidden />
                {labelOfKey(one)}
                {one === "watch" && waiting > 0 && (
                  <Badge tone="amber" icon={Hand}>
                    {waiting}
                    <span className="unseen">waiting</span>
                  </Badge>
                )}
              </a>
            );
          })}
        </nav>
        <div className="row">
          {host.engine && <NotificationButton runs={runs.value} />}
          <ThemeButton />
        </div>
      </header>
      <main>
        {disk.failure && (
          <Notice tone="red" icon={Unplug}>
            <p>{disk.failure}</p>
          </Notice>
        )}
        {loaded && <Boundary key={view} about={subject}>{content()}</Boundary>}
      </main>
      <Overlays />
    </>
  );
}

/** Becomes true once the first frame in which `ready` held has been painted. */
function useAfterPaint(ready: boolean): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => void (ready && requestAnimationFrame(() => setTimeout(setPainted, 0, true))), [ready]);
  return painted;
}

function ThemeButton(): ReactNode {
  const [chosen, choose] = useRemembered<"light" | "dark" | "">("theme", "");
  const isDark = (): boolean =>
    chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useLayoutEffect(() => void (document.documentElement.dataset.theme = chosen), [chosen]);
  return (
    <IconButton
      icon={Contrast}
      label="Switch between light and dark"
      onClick={() => choose(isDark() ? "light" : "dark")}
    />
  );
}

function Logo(): ReactNode {
  return (
    <svg className="logo" viewBox="0 0 32 32" aria-hidden>
      <rect width="32" height="32" rx="8" fill="var(--accent-solid)" />
      <path
        d="M8 23V10l8 9 8-9v13"
        fill="none"
        stroke="#fff"
        strokeWidth="3"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
