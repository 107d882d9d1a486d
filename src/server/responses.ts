// Answers to HTTP requests.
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

/** Whatever a project's file holds, it must not run as a page of the server. */
const INERT = {
  "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-cache",
};

/** `name` gives its media type. */
export function sendFile(response: ServerResponse, name: string, bytes: Uint8Array, headers = {}): void {
  const type = MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
  response.writeHead(200, { ...INERT, "Content-Type": type, "Content-Length": bytes.length, ...headers }).end(bytes);
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...INERT, "Content-Type": MEDIA_TYPES[".txt"] }).end(`${text}\n`);
}
