import { hash } from "node:crypto";

export function digestOf(content: Uint8Array | string): string {
  return hash("sha256", content, "hex");
}
