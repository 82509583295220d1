import { FIRST_LOOK } from "./hosts/first.ts";
import { createRoot } from "react-dom/client";
import { isUnsaved, useProject } from "./project.ts";
import { Shell } from "./shell.tsx";

addEventListener("beforeunload", (event) => {
  if (Object.values(useProject.getState().drafts).some(isUnsaved)) event.preventDefault();
});

FIRST_LOOK.then((look) => {
  if (look?.value) useProject.setState({ workspace: look.value, stamp: look.stamp });
  createRoot(document.getElementById("root")!).render(<Shell preloaded={look !== undefined} />);
});
