/**
 * The views that need the canvas and the editor. They are started after the first screen is drawn.
 *
 * @module
 */
export { BuildView } from "./build/build_view.tsx";
export { TryView } from "./try/try_view.tsx";
export { WatchView } from "./watch/watch_view.tsx";
