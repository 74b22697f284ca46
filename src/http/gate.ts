import type { IncomingHttpHeaders } from "node:http";
import type { Caller } from "./caller.ts";
import type { Operation } from "./route.ts";

export interface Visit {
  readonly operation: Operation;
  /** The key or token that was presented, by whichever means. */
  readonly secret: string | null;
  /** The client's address. It comes from a proxy's header only when that proxy is trusted. */
  readonly ip: string;
  readonly headers: IncomingHttpHeaders;
  setHeader(name: string, value: string): void;
}

/** Decides who is calling, before the body is read. Throws an `unauthorized` Failure, or RateLimited. */
export type Gate = (visit: Visit) => Caller | Promise<Caller>;

export class RateLimited extends Error {
  readonly retryAfterSeconds: number;

  constructor(message: string, retryAfterSeconds: number) {
    super(message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}
