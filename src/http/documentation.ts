import { explorer } from "./explorer.ts";
import type { Feature } from "./feature.ts";
import { openApiDocument } from "./openapi.ts";
import { fileRoute, type Route } from "./route.ts";

/** Serves the description of `routes`, and the explorer. */
export function documentationFeature(routes: readonly Route[], publicUrl: () => string): Feature {
  let document: string | undefined;
  const self: Route = fileRoute({
    id: "getOpenApiDocument",
    method: "get",
    path: "/openapi.json",
    tag: "Service",
    summary: "Get this document",
    description: "The OpenAPI 3.0 description of the API.",
    permission: "public",
    contentTypes: ["application/json"],
    handler() {
      document ??= JSON.stringify(openApiDocument([...routes, self], publicUrl()));
      return { contentType: "application/json", content: document };
    },
  });
  return { routes: [self], mounts: [{ path: "/swagger", handler: explorer() }] };
}
