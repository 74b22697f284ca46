// The error responses that the operations of the OpenAPI document share.
import Type from "typebox";
import { type ApiError, statusOfCode } from "./errors.ts";
import { exampleOf } from "./examples.ts";
import type { Route } from "./route.ts";
import { closed, dictionary, oneOf, timestamp } from "./shapes.ts";

export const Meta = closed(
  {
    request_id: Type.String({
      description: "Also in the header `X-Request-Id`, and in the log.",
      example: "req_6f1d0c2b9a8e4d7f8c3b5a1e2d4f6a70",
    }),
    timestamp: timestamp(),
  },
  { title: "Meta" },
);

const ErrorEnvelope = closed(
  {
    success: Type.Boolean({ enum: [false] }),
    error: closed({
      code: oneOf(Object.keys(statusOfCode)),
      message: Type.String({ description: "The cause, and where there is one, the fix." }),
      details: dictionary(Type.Unknown(), { description: "Such as the `field` and the `value` at fault." }),
    }),
    meta: Meta,
  },
  { title: "Error" },
);

const RateLimitError = closed(
  {
    error: oneOf(["rate_limit_exceeded"]),
    message: Type.String({ example: "This key may make 60 calls a minute. Try again in 12 s." }),
  },
  { title: "RateLimitError" },
);

const count = (description: string) => ({ description, schema: { type: "integer" } });

export const headers = {
  "X-RateLimit-Limit": count("Of the key's rate limits, the one with the fewest calls left. Absent without a limit."),
  "X-RateLimit-Remaining": count("The calls left under that limit."),
  "X-RateLimit-Reset": count("When that limit starts afresh, in seconds since 1970."),
};

export const rateLimitHeaders = Object.fromEntries(
  Object.keys(headers).map((name) => [name, { $ref: `#/components/headers/${name}` }]),
);

function failure(code: ApiError["code"], description: string, message: string, details = {}) {
  const example = { success: false, error: { code, message, details }, meta: exampleOf(Meta, "response") };
  const response = { description, content: { "application/json": { schema: ErrorEnvelope, example } } };
  return { [`Error${statusOfCode[code]}`]: response };
}

export const errorResponses = {
  ...failure("bad_request", "The query is not valid, or the body is not JSON.", "page must be given once.", {
    field: "page",
  }),
  ...failure("unauthorized", "The key or token is missing, unknown or expired.", "That API key has expired."),
  ...failure("forbidden", "The caller may not do this.", "This call needs the permission admin.", {
    required: "admin",
  }),
  ...failure("not_found", "There is no such resource.", 'No email has the id "em_1".', { id: "em_1" }),
  ...failure("conflict", "It conflicts with what exists.", "ann@example.org is already a user.", { field: "email" }),
  ...failure("payload_too_large", "The body is too large.", "The body is larger than 10 MB."),
  ...failure("validation_error", "The body is not valid. `details.field` names the field.", "name is required.", {
    field: "name",
  }),
  Error429: {
    description: "A rate limit is used up, or too many bad secrets came from the caller's address.",
    headers: { "Retry-After": count("Seconds until the call would be allowed."), ...rateLimitHeaders },
    content: { "application/json": { schema: RateLimitError, example: exampleOf(RateLimitError, "response") } },
  },
  ...failure(
    "internal_error",
    "A fault in Sundew. The log has the cause, under the request id.",
    "Something went wrong.",
  ),
  ...failure("unavailable", "It can't be done at the moment.", "The disk is full. Free some space and try again."),
};

/** The errors that a route names, and those that follow from the rest of its declaration. */
export function errorsOf(route: Route): Record<number, { $ref: string }> {
  const statuses = [
    ...[400, 500, ...(route.errors ?? [])],
    ...(route.permission === "public" ? [] : [401, 403, 429, 503]),
    ...(route.path.includes("{") ? [404] : []),
    ...(route.body ? [413, 422] : []),
  ];
  return Object.fromEntries(statuses.map((status) => [status, { $ref: `#/components/responses/Error${status}` }]));
}
