// Writes HTTP responses, with headers that keep a browser from running what is served.
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import parseRange from "range-parser";

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".json": "application/json",
  ".txt": "text/plain; charset=utf-8",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".avif": "image/avif",
  ".svg": "image/svg+xml",
  ".wav": "audio/wav",
  ".mp3": "audio/mpeg",
  ".ogg": "audio/ogg",
  ".flac": "audio/flac",
  ".mp4": "video/mp4",
  ".webm": "video/webm",
  ".wasm": "application/wasm",
};

/** A project's file, such as an SVG, may hold a script. These headers keep it from running with the server's origin. */
const SANDBOX_HEADERS = {
  "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-cache",
};

/**
 * Sends `bytes` with the media type that the extension of `name` implies. A request for one range gets that range,
 * since a browser cannot seek in a sound without it.
 */
export function sendFile(response: ServerResponse, name: string, bytes: Uint8Array, headers = {}): void {
  const type = MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
  const common = { ...SANDBOX_HEADERS, "Content-Type": type, "Accept-Ranges": "bytes", ...headers };
  const range = rangeOf(response.req, bytes.length);
  if (range === "whole") response.writeHead(200, { ...common, "Content-Length": bytes.length }).end(bytes);
  else if (range === "outside")
    response.writeHead(416, { ...common, "Content-Range": `bytes */${bytes.length}` }).end();
  else {
    const part = bytes.subarray(range.start, range.end + 1);
    const position = `bytes ${range.start}-${range.end}/${bytes.length}`;
    response.writeHead(206, { ...common, "Content-Length": part.length, "Content-Range": position }).end(part);
  }
}

/** HTTP lets a server answer any request for ranges with the whole file, so only the plain case is served in part. */
function rangeOf({ method, headers }: IncomingMessage, size: number): parseRange.Range | "whole" | "outside" {
  if (method !== "GET" || !headers.range?.startsWith("bytes=") || headers["if-range"]) return "whole";
  const ranges = parseRange(size, headers.range);
  if (typeof ranges === "number") return ranges === -1 ? "outside" : "whole";
  return (ranges.length === 1 && ranges[0]) || "whole";
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...SANDBOX_HEADERS, "Content-Type": MEDIA_TYPES[".txt"] }).end(`${text}\n`);
}
