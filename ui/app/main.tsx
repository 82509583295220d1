import { createRoot } from "react-dom/client";
import { isUnsaved, useProject } from "./project.ts";
import { Shell } from "./shell.tsx";

addEventListener("beforeunload", (event) => {
  if (Object.values(useProject.getState().drafts).some(isUnsaved)) event.preventDefault();
});

createRoot(document.getElementById("root")!).render(<Shell />);
