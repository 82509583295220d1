import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Refused } from "../../protocol.ts";
import { Notice } from "../parts/controls.tsx";
import { Dialog } from "../parts/overlays.tsx";

interface Props<T> {
  title: string;
  action: string;
  /** Does the work, unless it would do a harm that is not among `accepted`. */
  work(accepted: string[]): Promise<T | Refused>;
  /** May give another dialog to show. */
  onDone(result: T): Promise<ReactNode | void>;
  harms?: string[];
  children: ReactNode;
}

/** A dialog whose work may replace files or halt runs. Each such harm is listed, and needs a tick of its own. */
export function HarmsDialog<T extends object>(props: Props<T>): ReactNode {
  const { title, action, work, onDone, harms = [], children } = props;
  const [accepted, setAccepted] = useState<string[]>([]);
  const submit = async (): Promise<ReactNode | void> => {
    const result = await work(accepted);
    return "harms" in result
      ? <HarmsDialog key={crypto.randomUUID()} {...props} harms={result.harms} />
      : onDone(result);
  };
  return (
    <Dialog title={title} action={action} onSubmit={submit}>
      {children}
      {harms.length > 0 && (
        <Notice tone="amber" icon={TriangleAlert}>
          <p>Nothing has changed yet. To go on, accept {harms.length > 1 ? "each of these" : "this"}:</p>
        </Notice>
      )}
      {harms.map((harm) => (
        <label key={harm} className="row">
          <input
            type="checkbox"
            required
            checked={accepted.includes(harm)}
            onChange={({ target }) =>
              setAccepted(target.checked ? [...accepted, harm] : accepted.filter((one) => one !== harm))}
          />
          <span>{harm[0].toUpperCase() + harm.slice(1)}</span>
        </label>
      ))}
    </Dialog>
  );
}
