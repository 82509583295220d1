import { Bell, BellOff } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { RunRow } from "../../protocol.ts";
import { IconButton } from "../parts/controls.tsx";
import { toast } from "../parts/overlays.tsx";
import { useRemembered } from "../parts/remembered.ts";
import { go } from "../route.ts";

/** Turns on and off a notification for each run that has a new question while the person is elsewhere. */
export function NotificationButton({ runs }: { runs?: RunRow[] }): ReactNode {
  const [wanted, setWanted] = useRemembered("notify", true);
  const on = wanted && globalThis.Notification?.permission === "granted";
  const seen = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!runs) return;
    const before = seen.current;
    seen.current = new Set(
      runs.flatMap(({ slug, asks = [] }) => asks.map(({ token }) => `${slug} ${token}`)),
    );
    if (!on || !before || document.hasFocus()) return;
    for (const { slug, asks = [] } of runs) {
      const ask = asks.find(({ token }) => !before.has(`${slug} ${token}`));
      if (!ask) continue;
      const body = [ask.item, ask.title].filter(Boolean).join(": ");
      // The tag makes one notification of those from several tabs.
      const notification = new Notification(`${slug} needs you`, { body, tag: `${slug} ${ask.step}` });
      notification.onclick = () => (focus(), go("watch", `${slug}/${ask.step}`), notification.close());
    }
  }, [runs]);

  const toggle = async (): Promise<void> => {
    if (on) return setWanted(false);
    // The browser's answer is no state of ours, so this is what draws the button again.
    setWanted(false);
    if (await globalThis.Notification?.requestPermission() !== "granted") {
      return toast("This browser blocks notifications from the page. Allow them in its site settings", true);
    }
    setWanted(true);
    toast("While this tab is open, you will be told when a run needs you");
  };
  return (
    <IconButton
      icon={on ? Bell : BellOff}
      label="Notify me of questions"
      aria-pressed={on}
      onClick={toggle}
    />
  );
}
