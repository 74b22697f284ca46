import { messageOf } from "../../config/failure.ts";
import type { Settings } from "../../config/settings.ts";
import { createRelay } from "../../outbound/relay.ts";
import { pingClamd } from "../../pipeline/clamd.ts";
import type { Locator } from "../../pipeline/geoip.ts";
import { DAY } from "../wording.ts";
import { failed, type Outcome, ok, skipped, warning } from "./check.ts";

export async function checkClamav({ clamav }: Settings): Promise<Outcome> {
  if (clamav.socket === null) return skipped("clamav.socket is not set.");
  if (await pingClamd(clamav)) return ok(`clamd answers at ${clamav.socket}.`);
  return failed(
    `clamd does not answer at ${clamav.socket}. Mail is still taken, and is scanned once it does.`,
    "Start clamd and let Sundew's user open its socket, or correct clamav.socket.",
  );
}

export async function checkRelay(settings: Settings): Promise<Outcome> {
  const relay = createRelay(settings);
  if (!relay) return skipped("outbound.smtp_url is not set, so sign-in links and reports are not mailed.");
  return relay.verify().then(
    () => ok("The relay takes Sundew's connection."),
    (error: unknown) => failed(messageOf(error), "Check the host, port, user and password in outbound.smtp_url."),
  );
}

export function checkGeoip(locator: Locator): Outcome {
  const built = locator.dataDate();
  const summary = `The country data is from ${built.toISOString().slice(0, 10)}`;
  if (Date.now() - built.getTime() < 365 * DAY) return ok(`${summary}.`);
  return warning(
    `${summary}, more than a year ago.`,
    "Set geoip.country_file to a newer MMDB file, and restart Sundew.",
  );
}
