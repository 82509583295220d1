import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../canvas/looks.ts";

interface Props {
  icon: LucideIcon;
  tone: Tone;
  /** What kind of thing the pane is about, above its title. */
  kind: string;
  title: string;
  /** The item of a map that it is about. */
  item?: string;
  /** Tints the whole head, for what must not be missed. */
  urgent?: boolean;
  children?: ReactNode;
}

export function PaneHead({ icon: Icon, tone, kind, title, item, urgent, children }: Props): ReactNode {
  return (
    <div className={urgent ? "pane-head asking" : "pane-head"} data-tone={tone}>
      <span className="tile">
        <Icon aria-hidden />
      </span>
      <div className="grow">
        <p className="hint clip" title={kind}>{kind}</p>
        <h2 className="clip" title={title}>{title}</h2>
        {item && <p className="item">{item}</p>}
      </div>
      {children}
    </div>
  );
}
