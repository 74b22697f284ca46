// A burst is an hour with far more mail than a honeypot usually gets. It is raised once, and ends with an hour that is not.
import type { Selectable } from "kysely";
import type { Settings } from "../../config/settings.ts";
import type { Recorded } from "../../pipeline/steps.ts";
import { db, prepared } from "../../store/sql.ts";
import type { Tables } from "../../store/tables.ts";
import { announce, type Batch } from "../batch.ts";

type Volume = Selectable<Tables["volumes"]>;

const HOUR = 3_600_000;
/** The usual rate is the mean of this many hours, and of all there are at first. */
const MEMORY = 7 * 24;

const find = prepared<{ id: number }>()(($) => db.selectFrom("volumes").selectAll().where("honeypot_id", "=", $.id));
const save = prepared<Volume>()(({ honeypot_id, since, count, usual, hours, bursting }) =>
  db.replaceInto("volumes").values({ honeypot_id, since, count, usual, hours, bursting }),
);

const thresholdOf = ({ usual }: Volume, { burst_minimum, burst_factor }: Settings["intel"]) =>
  Math.max(burst_minimum, usual * burst_factor);

/** Closes the hour that has passed, and begins one at `at`. */
function nextHour(volume: Volume, at: number, settings: Settings["intel"]): Volume {
  const passed = Math.floor((at - volume.since) / HOUR);
  const hours = volume.hours + passed;
  const weight = Math.min(1, passed / Math.min(hours, MEMORY));
  const usual = volume.usual + weight * (volume.count / passed - volume.usual);
  const bursting = Number(passed === 1 && volume.count >= thresholdOf(volume, settings));
  return { ...volume, since: at, count: 0, usual, hours, bursting };
}

export function watchVolume(batch: Batch, entries: readonly Recorded[]): void {
  const { tx, settings } = batch;
  const volumes = new Map<number, Volume>();
  for (const { emails } of entries) {
    for (const email of emails) {
      if (email.imported) continue;
      const { honeypot_id: id, received_at: at } = email;
      let volume = volumes.get(id) ?? tx.get(find({ id }));
      volume ??= { honeypot_id: id, since: at, count: 0, usual: 0, hours: 0, bursting: 0 };
      if (at - volume.since >= HOUR) volume = nextHour(volume, at, settings.intel);
      volumes.set(id, volume);
      if (++volume.count < thresholdOf(volume, settings.intel) || volume.bursting || !batch.isLive(email)) continue;
      volume.bursting = 1;
      const usual = Math.round(volume.usual * 10) / 10;
      const summary = `A honeypot has had ${volume.count} emails within an hour, against a usual ${usual}.`;
      announce(batch, { kind: "burst", summary, email_count: volume.count, usual_per_hour: usual }, id);
    }
  }
  for (const volume of volumes.values()) tx.run(save(volume));
}
