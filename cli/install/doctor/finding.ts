export interface DoctorFinding {
  /** A `problem` keeps Maestro from working; a `warning` only may. */
  level: "ok" | "warning" | "problem";
  message: string;
  advice?: string;
}

export function fine(message: string): DoctorFinding {
  return { level: "ok", message };
}

export function warning(message: string, advice?: string): DoctorFinding {
  return { level: "warning", message, advice };
}

export function problem(message: string, advice?: string): DoctorFinding {
  return { level: "problem", message, advice };
}

/** Turns whatever a check threw into a problem. */
export function failure(error: unknown): DoctorFinding {
  const { message, advice } = error as Error & { advice?: string };
  return problem(message, advice);
}

/** The first few names, and how many more there are. */
export function some(names: string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}
