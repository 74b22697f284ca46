import { defineIds } from "../store/ids.ts";
import type { EventRow } from "./tables.ts";

export const webhookIds = defineIds("wh", "webhook");
export const deliveryIds = defineIds("dlv", "delivery of this webhook");
const eventNumbers = defineIds("evt", "event");

/** Receivers drop an id that they have seen. The time keeps ids apart after a restore, and between two appliances. */
export function eventIdOf({ id, created_at }: Pick<EventRow, "id" | "created_at">): string {
  return eventNumbers.format(id) + created_at.toString(36);
}

export function eventNumberOf(eventId: string): number | null {
  return eventNumbers.parse(eventId.slice(0, eventNumbers.format(0).length));
}
