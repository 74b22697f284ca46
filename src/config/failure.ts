export type FailureCode =
  | "bad_request"
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "payload_too_large"
  | "validation_error"
  | "unavailable";

/**
 * An error that the user can act on. Its message is one line that gives the cause and, where there is one, the fix.
 * The CLI prints it without a stack, and the API maps its code to a status. Any other error is a fault in Sundew.
 */
export class Failure extends Error {
  readonly code: FailureCode;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: FailureCode, message: string, details: Readonly<Record<string, unknown>> = {}) {
    super(message);
    this.name = "Failure";
    this.code = code;
    this.details = details;
  }
}

export function notFound(what: string, id: string): Failure {
  return new Failure("not_found", `No ${what} has the id ${JSON.stringify(id)}.`, { id });
}

/** A field whose value is well formed but not acceptable. */
export function invalid(field: string, value: unknown, problem: string): Failure {
  return new Failure("validation_error", `${field} ${problem}`, { field, value });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system or SQLite error, such as EADDRINUSE or SQLITE_FULL. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
