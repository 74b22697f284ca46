// Wires the parts together, and holds the order in which they start and stop.
import { startAdmission } from "./appliance/admission.ts";
import { type Core, openCore } from "./appliance/core.ts";
import { type Listening, startSmtpThread } from "./appliance/smtp-thread.ts";
import type { Log } from "./config/log.ts";
import type { Settings } from "./config/settings.ts";
import type { Exchange } from "./http/app.ts";
import type { Feature } from "./http/feature.ts";
import type { Route } from "./http/route.ts";
import { publicUrlOf, startHttpServer } from "./http/server.ts";
import { createLocator } from "./pipeline/geoip.ts";
import { startPipeline } from "./pipeline/pipeline.ts";

export interface Appliance {
  readonly core: Core;
  readonly smtp: Listening;
  readonly httpPort: number;
  readonly publicUrl: string;
  readonly routes: readonly Route[];
  /** Finishes the messages in flight, within 8 s in all. */
  stop(): Promise<void>;
}

// Docker sends SIGKILL 10 s after SIGTERM.
const SMTP_GRACE_MS = 4000;
const PIPELINE_GRACE_MS = 1000;
const HTTP_GRACE_MS = 1000;

export async function startAppliance(settings: Settings, log: Log): Promise<Appliance> {
  // What has started is stopped in reverse order, on a failed start as on a signal.
  const stops: (() => unknown)[] = [];
  let phase: "starting" | "running" | "stopping" = "starting";
  async function stop(): Promise<void> {
    phase = "stopping";
    for (const each of stops.splice(0).reverse()) {
      await Promise.resolve()
        .then(each)
        .catch((error: unknown) => log.error({ err: error }, "a part did not stop cleanly"));
    }
  }

  try {
    const locator = createLocator(settings.geoip);
    const core = openCore(settings, { serving: true });
    stops.push(core.close);

    let features: readonly Feature[] = [];
    const thread = startSmtpThread({
      accept: (arrival) => admission.accept(arrival),
      async postmaster(domain) {
        const { ensurePostmaster } = await import("./honeypots/honeypots.ts");
        return core.store.write((tx) => ensurePostmaster(tx, domain));
      },
      unknownRecipient(attempt) {
        for (const feature of features) feature.onUnknownRecipient?.(attempt);
      },
    });
    stops.push(thread.terminate);

    // The HTTP side is loaded only now, while the receiver's thread loads on another core.
    const [{ createApp }, { createFeatures }] = await Promise.all([
      import("./http/app.ts"),
      import("./appliance/features.ts"),
    ]);
    let httpPort = settings.http.port;
    let smtp: Listening | undefined;
    const watchers: ((exchange: Exchange) => void)[] = [];
    const publicUrl = () => publicUrlOf(settings.http, httpPort);
    const created = createFeatures({
      ...core,
      log,
      locator,
      publicUrl,
      obstacle() {
        if (phase !== "running") return `Sundew is ${phase}.`;
        return admission.diskFull() ? "The disk is too full to take mail." : null;
      },
      listening: () => smtp,
      receiverStats: () => thread.call("stats"),
      watchExchanges: (listener) => void watchers.push(listener),
    });
    features = created.features;

    const onExchange = (exchange: Exchange) => {
      for (const watcher of watchers) watcher(exchange);
    };
    const app = createApp({ settings: settings.http, log, onExchange, ...created });
    const http = await startHttpServer(settings.http, log, app);
    httpPort = http.port;
    const started: Feature[] = [];
    stops.push(() => Promise.all([http.stop(HTTP_GRACE_MS), ...started.map((feature) => feature.stop?.())]));

    core.ledger.warmUp(core.store);
    const pipeline = startPipeline({ ...core, log, locator, receiverLoad: thread.load });
    stops.push(() => pipeline.stop(PIPELINE_GRACE_MS));
    const admission = startAdmission({
      ...core,
      log,
      pipeline,
      onChange: (next) => void thread.call("restrict", next),
    });
    stops.push(admission.stop);

    smtp = await thread.call("listen", settings);
    stops.push(() => thread.call("stop", SMTP_GRACE_MS));

    for (const feature of features) {
      await feature.start?.();
      started.push(feature);
    }
    core.analysers.warmUp();
    phase = "running";
    const routes = features.flatMap((feature) => feature.routes ?? []);
    return { core, smtp, httpPort, publicUrl: publicUrl(), routes, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
