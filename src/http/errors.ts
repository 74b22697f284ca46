import { codeOf, Failure, type FailureCode, messageOf } from "../config/failure.ts";

export const MAX_BODY_BYTES = 10 * 2 ** 20;

export const statusOfCode = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  payload_too_large: 413,
  validation_error: 422,
  internal_error: 500,
  unavailable: 503,
} satisfies Record<FailureCode, number> & Record<string, number>;

export interface ApiError {
  readonly code: keyof typeof statusOfCode;
  readonly message: string;
  readonly details: Readonly<Record<string, unknown>>;
}

/** An error that is not the caller's to fix is described only in the log. */
export function describeError(error: unknown): ApiError {
  if (error instanceof Failure) return { code: error.code, message: error.message, details: error.details };
  const plain = (code: ApiError["code"], message: string) => ({ code, message, details: {} });
  if (codeOf(error) === "SQLITE_FULL") return plain("unavailable", "The disk is full. Free some space and try again.");

  // Express and its body parser mark the caller's mistakes with a status.
  const status = error instanceof Error && "status" in error ? Number(error.status) : 500;
  if (status === 413) return plain("payload_too_large", `The body is larger than ${MAX_BODY_BYTES / 2 ** 20} MB.`);
  if (status === 404) return plain("not_found", "There is no such file.");
  if (status >= 500)
    return plain("internal_error", "Something went wrong. The log has the cause, under this request id.");
  return plain("bad_request", messageOf(error));
}
