export const eventTypes = ["email.received", "threat.detected", "pattern.detected", "system.warning"] as const;
export type EventType = (typeof eventTypes)[number];
