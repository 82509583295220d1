import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../parts/controls.tsx";

interface Props {
  /** What kind of thing it holds. */
  label: string;
  title: string;
  tools?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** What takes the graph's place while it is read: a document, a diff or a log. */
export function Sheet({ label, title, tools, onClose, children }: Props): ReactNode {
  return (
    <section className="reader" aria-label={label}>
      <div className="row">
        <Button look="quiet" icon={ArrowLeft} onClick={onClose}>Graph</Button>
        <span className="hint clip grow" title={title}>{title}</span>
        {tools}
      </div>
      <div className="sheet" tabIndex={0} role="group" aria-label={title}>{children}</div>
    </section>
  );
}
