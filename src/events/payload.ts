import { isoTime } from "../http/shapes.ts";
import { eventIdOf } from "./ids.ts";
import type { EventRow } from "./tables.ts";

/** What is sent: an event from the outbox, a test, or an entry of the audit log. */
export interface Payload {
  readonly id: string;
  readonly type: string;
  readonly time: number;
  /** JSON. */
  readonly data: string;
}

export function payloadOf(event: EventRow): Payload {
  return { id: eventIdOf(event), type: event.type, time: event.created_at, data: event.data };
}

/** `data` is spliced in as it was stored, so every attempt sends the same bytes. */
export function jsonOf({ id, type, time, data }: Payload): string {
  return `${JSON.stringify({ id, type, timestamp: isoTime(time) }).slice(0, -1)},"data":${data}}`;
}
