// Numbers and times as a report writes them.
import { DateTime } from "luxon";
import type { Span } from "../../http/time.ts";
import { defang } from "../../message/defang.ts";
import { type Kind, shareOf, type Value } from "./model.ts";

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const number = (value: number) => numbers.format(value);
export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;
export const listed = (items: readonly string[]) => new Intl.ListFormat("en-GB").format(items);

/** Rounding never turns a part into all or nothing. */
export function percent(value: number): string {
  if (value > 0 && value < 0.05) return "<0.1%";
  return value >= 99.95 && value < 100 ? ">99.9%" : `${number(value)}%`;
}

const VAST = 1000;

/** The size of a change. A rise from next to nothing is not worth its digits. */
export const changeSize = (change: number) => (change >= VAST ? ">999%" : percent(Math.abs(change)));

export const share = (part: number, whole: number) => percent(shareOf(part, whole));

export function bytes(value: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${number(value / 1024 ** power)} ${["B", "KB", "MB", "GB", "TB"][power]}`;
}

const MAX_QUOTE = 90;

/** For a sender's text within a sentence. Mask it first: neither a cut nor a defanged address would be recognised. */
export function quoted(text: string): string {
  const characters = [...(text.trim() || "(no subject)")];
  return `“${defang(characters.slice(0, MAX_QUOTE).join(""))}${characters.length > MAX_QUOTE ? "…" : ""}”`;
}

export const localTime = (time: number, zone: string) => DateTime.fromMillis(time, { zone, locale: "en-US" });
export const moment = (time: number, zone: string) => localTime(time, zone).toFormat("d MMM yyyy, HH:mm");

/** Whole days are told by their dates, and anything else with its times. */
export function period({ start, end }: Span, zone: string): string {
  const [first, last] = [localTime(start, zone), localTime(end - 1, zone)];
  if (+first.startOf("day") !== start || +last.endOf("day") !== end - 1) {
    return `${moment(start, zone)} – ${moment(end - 1, zone)}`;
  }
  if (first.hasSame(last, "day")) return first.toFormat("cccc, d MMMM yyyy");
  const from = first.hasSame(last, "month") ? "d" : first.hasSame(last, "year") ? "d MMMM" : "d MMMM yyyy";
  return `${first.toFormat(from)} – ${last.toFormat("d MMMM yyyy")}`;
}

/** Such as "7 days". A day of 23 or 25 hours is still a day. */
export function duration(milliseconds: number): string {
  const hours = Math.round(milliseconds / 3_600_000);
  if (hours === 0) return counted(Math.max(1, Math.round(milliseconds / 60_000)), "minute");
  return hours < 47 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day");
}

/** A value as a page shows it. */
export function shown(value: Value | undefined, kind: Kind, zone: string): string {
  if (value === null || value === undefined || value === "") return "–";
  if (typeof value === "string") {
    if (kind === "mail" || kind === "link") return defang(value);
    return kind === "tag" ? capitalised(value) : value;
  }
  if (kind === "change") return `${value < 0 ? "−" : value > 0 && value < VAST ? "+" : ""}${changeSize(value)}`;
  if (kind === "time") return moment(value, zone);
  return kind === "percent" ? percent(value) : kind === "bytes" ? bytes(value) : number(value);
}
