import type { ReactNode } from "react";
export function TryView({ file }: { file: string }): ReactNode {
  return file;
}
