// The levels that a type's `severity` gives to diagnostic codes.
import type { DiagnosticCode } from "../../diagnostics/codes.js";

/** A code that has no level here keeps the one that it is reported with. */
export type Severity = Readonly<Partial<Record<DiagnosticCode, "error" | "warning" | "off">>>;

export function isRelaxed(severity: Severity | undefined, code: DiagnosticCode): boolean {
  return (severity?.[code] ?? "error") !== "error";
}
