import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Request, Response } from "express";
import { maskSecrets } from "../config/masking.ts";
import { type ApiError, statusOfCode } from "./errors.ts";
import type { RateLimited } from "./gate.ts";
import { type Answer, type Download, isEnveloped, type Route } from "./route.ts";

function metaOf(response: Response) {
  return { request_id: response.getHeader("X-Request-Id"), timestamp: new Date().toISOString() };
}

export async function sendAnswer(request: Request, response: Response, route: Route, answer: Answer): Promise<void> {
  response.status(route.returns.status);
  if (answer.kind === "empty") response.end();
  else if (answer.kind === "file") await sendFile(request, response, answer);
  else if (!isEnveloped(route)) response.json(answer.data);
  else response.json({ success: true, data: answer.data, pagination: answer.pagination, meta: metaOf(response) });
}

async function sendFile(request: Request, response: Response, file: Download): Promise<void> {
  const { content } = file;
  if (file.status) response.status(file.status);
  if (file.filename !== undefined) response.attachment(safeFilename(file.filename));
  response.setHeader("Content-Type", file.contentType);
  if (file.etag) response.set({ ETag: file.etag, "Cache-Control": "private, no-cache" });
  if (file.etag && request.headers["if-none-match"]?.includes(file.etag)) {
    if (content instanceof Readable) content.destroy();
    response.status(304).end();
  } else if (content instanceof Readable) {
    await pipeline(content, response);
  } else {
    response.setHeader("Content-Length", Buffer.byteLength(content));
    response.end(content);
  }
}

/** A sender picks attachment names: they may hold paths, control characters and marks that reverse the extension. */
function safeFilename(name: string): string {
  const plain = name.replace(/[\p{C}/\\]/gu, "_").replace(/^[.\s]+/, "");
  return [...plain].slice(-200).join("") || "attachment";
}

export function sendError(response: Response, error: ApiError): void {
  response.removeHeader("Content-Disposition");
  response.status(statusOfCode[error.code]).type("json");
  response.send(maskSecrets(JSON.stringify({ success: false, error, meta: metaOf(response) })));
}

export function sendRateLimited(response: Response, { message, retryAfterSeconds }: RateLimited): void {
  response.status(429).set("Retry-After", String(retryAfterSeconds)).json({ error: "rate_limit_exceeded", message });
}
