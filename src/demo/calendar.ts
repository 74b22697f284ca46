// Which mail arrives when. A day's messages depend on its number alone, so every demo has the same ones, and a later
// run can add the days that have passed since.
import { compose, type Sample } from "./compose.ts";
import { audiences, LEAKY } from "./honeypots.ts";
import { type Random, randomFrom } from "./random.ts";
import { harmless } from "./stories/harmless.ts";
import { malware } from "./stories/malware.ts";
import { phishing } from "./stories/phishing.ts";
import { spam } from "./stories/spam.ts";
import type { Story } from "./story.ts";

export const DAYS = 90;
const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** From this day on, those who buy lists have the address that only the shop was given. */
const LEAK_DAY = 55;

const stories = [...phishing, ...malware, ...spam, ...harmless];

/** In the order of arrival. `origin` is the start of day 0, and `scale` multiplies the amount of mail. */
export function mailOfDay(origin: number, day: number, scale: number): Sample[] {
  const start = origin + day * DAY;
  const busyness = 0.8 + 0.4 * (Math.min(day, DAYS) / DAYS) + 0.2 * Math.sin(day / 1.1);
  const samples = stories.flatMap((story) => {
    const random = randomFrom(story.subject, day);
    // Apart from `random`, since the number of values that it uses depends on the time of day.
    const clock = randomFrom("clock", story.subject, day);
    const some = (mean: number, time: () => number) =>
      Array.from({ length: Math.floor(mean * scale + random.next()) }, () => Math.floor(time()));
    const waves = story.waves?.filter((wave) => wave.day === day % DAYS) ?? [];
    return [
      ...some(story.daily * busyness * 2 * random.next(), () => timeOfDay(start, clock)),
      ...waves.flatMap(({ count, hours }) => some(count, () => start + DAY - clock.next() * hours * HOUR)),
    ].map((at) => compose(story, { day, at, recipients: recipientsOf(story, day, random) }, random));
  });
  return samples.sort((a, b) => a.receivedAt - b.receivedAt);
}

/** More in the European and American working day than at night. */
function timeOfDay(start: number, clock: Random): number {
  for (;;) {
    const at = start + clock.next() * DAY;
    if (clock.next() < 0.65 + 0.35 * Math.cos(((at - 13 * HOUR) / DAY) * 2 * Math.PI)) return at;
  }
}

function recipientsOf({ to, posture }: Story, day: number, random: Random): string[] {
  if (to === audiences.scraped && day >= LEAK_DAY && random.next() < 0.06) return [LEAKY];
  const count = posture === "botnet" && random.next() < 0.1 ? 3 : 1;
  return [...new Set(Array.from({ length: count }, () => random.pick(to)))];
}
