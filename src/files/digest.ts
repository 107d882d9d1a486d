// The one hash by which content is identified. It is SHA-256 in hexadecimal, which is also Git LFS's object id.
import { hash } from "node:crypto";

export function digestOf(content: Uint8Array | string): string {
  return hash("sha256", content, "hex");
}
