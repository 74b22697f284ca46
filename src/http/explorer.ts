// Swagger UI at /swagger. Every file comes from the appliance, and the page's policy lets it call nothing else.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { type RequestHandler, Router } from "express";

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sundew API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/swagger/swagger-ui.css">
<main id="explorer"></main>
<noscript>The explorer needs JavaScript. The same description is in <a href="/openapi.json">openapi.json</a>.</noscript>
<script src="/swagger/swagger-ui-bundle.js"></script>
<script type="module" src="/swagger/start.js"></script>
</html>
`;

// The document names the public URL, but the admin may have come by another name or through a tunnel.
const start = `const spec = await (await fetch("/openapi.json")).json();
SwaggerUIBundle({
  spec: { ...spec, servers: [{ url: location.origin }] },
  dom_id: "#explorer",
  validatorUrl: null,
  deepLinking: true,
  filter: true,
  displayRequestDuration: true,
  defaultModelsExpandDepth: 0,
});
`;

export function explorer(): RequestHandler {
  const router = Router();
  router.get("/", (_, response) => void response.set("Content-Security-Policy", policy).type("html").send(page));
  router.get("/start.js", (_, response) => void response.type("js").send(start));
  for (const file of ["/swagger-ui.css", "/swagger-ui-bundle.js"]) {
    router.get(file, (_, response) => {
      const root = dirname(createRequire(import.meta.url).resolve("swagger-ui-dist/package.json"));
      response.set("Cache-Control", "no-cache").sendFile(file, { root });
    });
  }
  return router;
}
