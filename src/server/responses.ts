// Writes HTTP responses, with headers that keep a browser from running what is served.
import type { ServerResponse } from "node:http";
import { extname } from "node:path";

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

/** Sends `bytes` with the media type that the extension of `name` implies. */
export function sendFile(response: ServerResponse, name: string, bytes: Uint8Array, headers = {}): void {
  const type = MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
  response
    .writeHead(200, { ...SANDBOX_HEADERS, "Content-Type": type, "Content-Length": bytes.length, ...headers })
    .end(bytes);
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...SANDBOX_HEADERS, "Content-Type": MEDIA_TYPES[".txt"] }).end(`${text}\n`);
}
