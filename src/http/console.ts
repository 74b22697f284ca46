// Serves the built console. It is static files only: all that it shows comes from the public API.
import { existsSync } from "node:fs";
import { extname } from "node:path";
import { type RequestHandler, Router } from "express";
import { Failure } from "../config/failure.ts";
import { packagePath } from "../config/package.ts";
import type { Feature } from "./feature.ts";

const PAGE_POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "font", "connect", "frame"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

// Mail needs its inline styles. A srcdoc frame would inherit the page's policy, so the preview is a document of its own.
const PREVIEW_POLICY = [
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
  "sandbox allow-same-origin",
].join("; ");

export function consoleFeature(): Feature {
  const root = packagePath("dist/console");

  const page =
    (file: string, policy: string): RequestHandler =>
    (_request, response) => {
      if (!existsSync(root)) throw new Failure("unavailable", "The console is not built. Run npm run build.");
      const headers = { "Content-Security-Policy": policy, "Cache-Control": "no-cache" };
      response.sendFile(file, { root, headers });
    };

  // The build names each asset by its content, and writes compressed copies beside scripts and style sheets.
  const asset: RequestHandler<{ name: string }> = (request, response) => {
    const { name } = request.params;
    const encoding = /\.(js|css)$/.test(name) && ["br", "gzip"].find((each) => request.acceptsEncodings(each));
    const headers = {
      "Cache-Control": "public, max-age=31536000, immutable",
      ...(encoding && { "Content-Encoding": encoding }),
    };
    response.type(extname(name)).vary("Accept-Encoding");
    response.sendFile(encoding ? `${name}.${encoding}` : name, { root: `${root}/assets`, headers });
  };

  const handler = Router()
    .get("/", (_request, response) => response.redirect("/console"))
    .get("/console/assets/:name", asset)
    .get("/console/preview.html", page("preview.html", PREVIEW_POLICY))
    .get("/console{/*page}", page("index.html", PAGE_POLICY));
  return { mounts: [{ path: "/", handler }] };
}
