import { createHmac } from "node:crypto";
import type { Settings } from "../../config/settings.ts";
import type { Reader } from "../../store/connection.ts";
import { feedChanges } from "./changes.ts";

/** This appliance, as the author of STIX objects and MISP events. */
export interface Publisher {
  readonly name: string;
  /** The same for the same text as long as the database lives, and different on every other appliance. */
  uuid(text: string): string;
}

export function publisherOf(reader: Reader, settings: Settings): Publisher {
  const { namespace } = feedChanges(reader);
  return {
    name: settings.feeds.publisher,
    uuid(text) {
      // Version 4, which TAXII requires and STIX and MISP recommend. The random bits come from a keyed hash.
      const bytes = createHmac("sha256", namespace).update(text).digest();
      bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x40, 6);
      bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
      return bytes.toString("hex", 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    },
  };
}
