import type { RequestHandler } from "express";
import type { Route } from "./route.ts";

/** What a feature adds to a running appliance. */
export interface Feature {
  readonly routes?: readonly Route[];
  /** Static files, open to all. */
  readonly mounts?: readonly { readonly path: string; readonly handler: RequestHandler }[];
  /** A sender named an address, in a honeypot domain, that no honeypot has. */
  onUnknownRecipient?(attempt: { readonly recipient: string; readonly ip: string }): void;
  /** Begins its background work, once both listeners are up. */
  start?(): void | Promise<void>;
  /** Ends it within a second or two. The store is still open. */
  stop?(): void | Promise<void>;
}
