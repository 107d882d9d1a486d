// Writes HTTP responses, with headers that keep a browser from running what is served.
import { open } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { contentType } from "mime-types";
import parseRange from "range-parser";

const COMMON_HEADERS = {
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cache-Control": "no-cache",
};

/** A project's file, such as an SVG, may hold a script. This policy keeps it from running with the server's origin. */
const SANDBOX_HEADERS = {
  ...COMMON_HEADERS,
  "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
};

/** Sends `bytes` with the media type that the extension of `name` implies. */
export function sendBytes(response: ServerResponse, name: string, bytes: Uint8Array, headers = {}): void {
  const range = writeHead(response, name, bytes.length, headers);
  response.end(range && bytes.subarray(range.start, range.end + 1));
}

/** Streams the file at `path`, so that a video costs no memory and a seek in it reads only what is asked for. */
export async function sendFile(response: ServerResponse, path: string): Promise<void> {
  const file = await open(path).catch(() => undefined);
  if (!file) return sendText(response, 404, "the file cannot be read any more");
  try {
    const range = writeHead(response, path, (await file.stat()).size, {});
    if (!range) response.end();
    // A browser drops the connection at each seek, which is no error. On any failure `pipeline` closes the response.
    else await pipeline(file.createReadStream(range), response).catch(() => {});
  } finally {
    await file.close();
  }
}

/**
 * Writes the status and headers for a file, and returns the range of its bytes to send, if any. A request for one range
 * gets that range, since a browser cannot seek in a sound without it.
 */
function writeHead(
  response: ServerResponse,
  name: string,
  size: number,
  headers: object,
): parseRange.Range | undefined {
  const type = contentType(extname(name)) || "application/octet-stream";
  // A browser never runs a script that is opened as a page, and the policy would bind a worker that a game starts.
  const policy = type.startsWith("text/javascript") ? COMMON_HEADERS : SANDBOX_HEADERS;
  const common = { ...policy, "Content-Type": type, "Accept-Ranges": "bytes", ...headers };
  const asked = rangeOf(response.req, size);
  if (asked === "outside") {
    response.writeHead(416, { ...common, "Content-Range": `bytes */${size}` });
    return undefined;
  }
  const { start, end } = asked === "whole" ? { start: 0, end: size - 1 } : asked;
  const position = asked === "whole" ? {} : { "Content-Range": `bytes ${start}-${end}/${size}` };
  response.writeHead(asked === "whole" ? 200 : 206, { ...common, ...position, "Content-Length": end + 1 - start });
  return size > 0 && response.req.method !== "HEAD" ? { start, end } : undefined;
}

/** HTTP lets a server answer any request for ranges with the whole file, so only the plain case is served in part. */
function rangeOf({ method, headers }: IncomingMessage, size: number): parseRange.Range | "whole" | "outside" {
  if (method !== "GET" || !headers.range?.startsWith("bytes=") || headers["if-range"]) return "whole";
  const ranges = parseRange(size, headers.range);
  if (typeof ranges === "number") return ranges === -1 ? "outside" : "whole";
  return (ranges.length === 1 && ranges[0]) || "whole";
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...SANDBOX_HEADERS, "Content-Type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}
