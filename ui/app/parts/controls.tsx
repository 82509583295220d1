import { Check, ChevronRight, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { Tone } from "../canvas/looks.ts";

type ButtonProps = ComponentProps<"button"> & { icon?: LucideIcon; look?: "primary" | "quiet" };

export function Button({ icon: Icon, look, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className="button" data-look={look} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button look="quiet" className="button square" aria-label={label} title={label} {...rest} />;
}

export function Badge(
  { tone = "grey", icon: Icon, children }: { tone?: Tone; icon?: LucideIcon; children: ReactNode },
): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}

export function Notice(
  { tone, icon: Icon, children }: { tone: Tone; icon: LucideIcon; children: ReactNode },
): ReactNode {
  return (
    <div className="notice" data-tone={tone} role="status">
      <Icon aria-hidden />
      {children}
    </div>
  );
}

export function Empty(
  { icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode },
): ReactNode {
  return (
    <div className="empty">
      <span className="tile" data-tone="accent">
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

interface SwitchProps<T> {
  label: string;
  choices: readonly (readonly [T, ReactNode])[];
  value: T;
  onChange(value: T): void;
}

/** A few choices side by side, of which one is on. */
export function Switch<T extends string>({ label, choices, value, onChange }: SwitchProps<T>): ReactNode {
  return (
    <div className="switch" role="group" aria-label={label}>
      {choices.map(([choice, words]) => (
        <button
          key={choice}
          type="button"
          aria-pressed={choice === value}
          onClick={() => onChange(choice)}
        >
          {words}
        </button>
      ))}
    </div>
  );
}

export function Breadcrumbs({ crumbs }: { crumbs: { label: string; go(): void }[] }): ReactNode {
  return crumbs.length > 1 && (
    <nav className="crumbs floating" aria-label="Breadcrumbs">
      {crumbs.map(({ label, go }, index) => (
        <span key={index}>
          {index > 0 && <ChevronRight aria-hidden />}
          <button
            type="button"
            aria-current={index === crumbs.length - 1 ? "location" : undefined}
            onClick={go}
          >
            {label}
          </button>
        </span>
      ))}
    </nav>
  );
}

/** Text to be read exactly as it is, with a button that copies it. */
export function Verbatim({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <div className="verbatim">
      <pre tabIndex={0} role="group" aria-label={label}>{text}</pre>
      <IconButton
        icon={copied === text ? Check : Copy}
        label={`Copy ${label.toLowerCase()}`}
        onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
      />
    </div>
  );
}

export function Search(
  { label, query, onChange }: { label: string; query: string; onChange(query: string): void },
): ReactNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={query}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
