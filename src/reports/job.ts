// What is asked of the thread that generates a report, and what it gives back.
import { DateTime } from "luxon";
import type { Filter } from "../analytics/filter.ts";
import type { Settings } from "../config/settings.ts";
import type { Span } from "../http/time.ts";
import type { Clearance, Edition, ExtraId, Format, ReportType, SectionId } from "./vocabulary.ts";

export interface Job {
  readonly title: string;
  readonly description: string;
  readonly type: ReportType;
  readonly format: Format;
  readonly theme: string;
  readonly span: Span;
  readonly timezone: string;
  readonly filter: Filter;
  /** In order. One that is not required is left out when it has nothing to show. */
  readonly sections: readonly { readonly id: SectionId | ExtraId; readonly required: boolean }[];
  readonly permissions: readonly Clearance[];
}

export interface Order {
  readonly path: string;
  readonly settings: Settings;
  readonly job: Job;
  readonly editions: readonly Edition[];
}

export interface Letter {
  readonly subject: string;
  readonly text: string;
  readonly html: string;
}

export interface Product {
  /** `plain` is left out when `full` needs nothing. */
  readonly files: readonly { readonly edition: Edition; readonly bytes: Uint8Array }[];
  readonly needs: readonly Clearance[];
  /** Comes with the `mail` edition. */
  readonly letter: Letter | null;
}

export function filenameOf({ type, span, timezone, format }: Job): string {
  const days = [span.start, span.end - 1].map((time) => DateTime.fromMillis(time, { zone: timezone }).toISODate());
  return `sundew-${type.replaceAll("_", "-")}-${[...new Set(days)].join("-to-")}.${format}`;
}
