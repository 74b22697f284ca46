export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export class ApiError extends Error {
  /** 0 when no answer came. */
  readonly status: number;
  /** The field or parameter at fault. */
  readonly field: string | undefined;

  constructor(status: number, message: string, field?: string) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

export const asApiError = (error: unknown) => (error instanceof ApiError ? error : new ApiError(0, String(error)));

export interface Options {
  readonly body?: unknown;
  readonly token?: string;
  readonly signal?: AbortSignal;
}

/** Throws ApiError unless the answer is a success. */
export async function exchange(method: Method, path: string, { body, token, signal }: Options): Promise<Response> {
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body !== undefined && { "Content-Type": "application/json" }),
  };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, "Sundew does not answer. Check that it is running and that you are online.");
  });
  if (response.ok) return response;
  // A 429 has a flat body, and a proxy's error page is not JSON at all.
  const answer: { message?: string; error?: { message?: string; details?: { field?: string } } } = await response
    .json()
    .catch(() => ({}));
  const message = answer.error?.message ?? answer.message ?? `The server answered ${response.status}.`;
  throw new ApiError(response.status, message, answer.error?.details?.field);
}

/** Takes the envelope off an answer, but leaves a list with its paging. */
export async function contentOf<Data>(response: Response): Promise<Data> {
  const body = response.status === 204 ? undefined : await response.json();
  return body?.success && body.meta && !body.pagination ? body.data : body;
}
