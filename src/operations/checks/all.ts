// The checks that `sundew doctor` and /v1/status share.
import { hostname as machineName } from "node:os";
import type { Settings } from "../../config/settings.ts";
import type { Analysers } from "../../pipeline/analysers.ts";
import type { Locator } from "../../pipeline/geoip.ts";
import type { Ledger } from "../../pipeline/ledger.ts";
import type { Store } from "../../store/store.ts";
import { measureDisk } from "../disk.ts";
import { checkHttpsCertificate, checkSmtpCertificate } from "./certificates.ts";
import type { Probes } from "./check.ts";
import { checkMx, checkResolver } from "./dns.ts";
import { checkBacklog, checkHoneypots, checkSilence, checkSources } from "./mail-flow.ts";
import { checkClamav, checkGeoip, checkRelay } from "./services.ts";
import { checkBackup, checkDisk, checkRetention } from "./storage.ts";
import { checkPipeline } from "./test-message.ts";

export interface CheckNeeds {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
  readonly locator: Locator;
}

/** These read a few rows, and can run at each call. */
export function quickProbes({ settings, store }: CheckNeeds): Probes {
  return {
    honeypots: () => checkHoneypots(store),
    silence: () => checkSilence(store, settings),
    source_addresses: () => checkSources(store, settings),
    backlog: () => checkBacklog(store, settings),
    disk: () => checkDisk(measureDisk(store, settings), settings),
    backup: () => checkBackup(store, settings),
    retention: () => checkRetention(store, settings),
  };
}

/** These wait for files, other processes or the network. */
export function slowProbes(needs: CheckNeeds): Probes {
  const { settings, store, locator } = needs;
  const hostname = settings.smtp.hostname ?? machineName();
  return {
    mx: () => checkMx(store, settings, hostname),
    certificate: () => checkSmtpCertificate(settings, hostname),
    https_certificate: () => checkHttpsCertificate(settings),
    pipeline: () => checkPipeline(needs),
    resolver: () => checkResolver(settings),
    relay: () => checkRelay(settings),
    clamav: () => checkClamav(settings),
    geoip: () => checkGeoip(locator),
  };
}
