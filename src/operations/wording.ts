// Sizes and times as a check's summary gives them.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function sizeInWords(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["bytes", "KB", "MB", "GB", "TB"][power]}`;
}

export function timeInWords(milliseconds: number): string {
  const units = [
    ["day", DAY],
    ["hour", HOUR],
    ["minute", MINUTE],
  ] as const;
  const [unit, length] = units.find(([, each]) => milliseconds >= 2 * each) ?? ["second", 1000];
  return Math.round(milliseconds / length).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}
