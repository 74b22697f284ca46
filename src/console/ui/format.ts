import { currentUser } from "../api/session.ts";

// The console's words are English, so its dates and numbers are too.
const LOCALE = "en-GB";

const whole = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 1 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const regions = new Intl.DisplayNames(LOCALE, { type: "region" });

export const number = (value: number) => whole.format(value);
export const compact = (value: number) => short.format(value);
export const percent = (value: number) => `${whole.format(value)}%`;
export const count = (value: number, noun: string, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;
export const country = (code: string) => (/^(?!ZZ)[A-Z]{2}$/.test(code) && regions.of(code)) || "Unknown";

/** `weekly_summary` becomes `Weekly summary`. */
export const words = (name: string) => name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());

export function bytes(size: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${number(size / 1024 ** power)} ${["B", "KB", "MB", "GB", "TB"][power]}`;
}

export function duration(seconds: number): string {
  if (seconds < 60) return count(Math.round(seconds), "second");
  if (seconds < 3600) return count(Math.floor(seconds / 60), "minute");
  return seconds < 172_800 ? count(Math.floor(seconds / 3600), "hour") : count(Math.floor(seconds / 86_400), "day");
}

const clock = { hour: "2-digit", minute: "2-digit" } as const;
const day = { day: "numeric", month: "short" } as const;
const styles = {
  clock,
  day,
  date: { ...day, year: "numeric" },
  moment: { ...day, ...clock },
  minute: { ...day, year: "numeric", ...clock },
  full: { ...day, year: "numeric", ...clock, second: "2-digit", timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;
export type TimeStyle = keyof typeof styles;

export const timeZone = () => currentUser()?.timezone ?? "UTC";
export const timeZones = () => [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

// Making a format takes far longer than using one.
const formats = new Map<string, Intl.DateTimeFormat>();

/** In the user's time zone. */
export function time(value: string | number, style: TimeStyle): string {
  const key = `${style} ${timeZone()}`;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(LOCALE, { ...styles[style], timeZone: timeZone() });
  formats.set(key, format);
  return format.format(new Date(value));
}

/** As short as it can be without being ambiguous. */
export function shortTime(value: string): string {
  if (time(value, "date") === time(Date.now(), "date")) return `Today, ${time(value, "clock")}`;
  return time(value, Math.abs(Date.now() - Date.parse(value)) < 180 * 86_400_000 ? "moment" : "date");
}

/** Shows the characters that reorder text or can't be seen as their code points, such as `‹U+202E›`. */
export function revealed(text: string): string {
  return text.replace(
    /(?![\t\n\r])[\p{Cc}\u200b\u2028-\u202e\u2066-\u2069\ufeff]/gu,
    (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}
