import { FIRST_HOST, FIRST_LOOK } from "./hosts/first.ts";
import { createRoot } from "react-dom/client";
import { keepDrafts } from "./kept_drafts.ts";
import { ignoreDoubleClicks } from "./parts/double_clicks.ts";
import { restoreKept } from "./parts/kept.ts";
import { isUnsaved, useProject } from "./project.ts";
import { Shell } from "./shell.tsx";

addEventListener("beforeunload", (event) => {
  if (Object.values(useProject.getState().drafts).some(isUnsaved)) event.preventDefault();
});

ignoreDoubleClicks();
const restored = restoreKept(FIRST_HOST.kept);

FIRST_LOOK.then((look) => {
  if (look?.value) useProject.setState({ workspace: look.value, stamp: look.stamp });
  createRoot(document.getElementById("root")!).render(<Shell preloaded={look !== undefined} />);
  restored.then(keepDrafts);
});
