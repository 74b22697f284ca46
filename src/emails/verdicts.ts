// What changes a verdict while the appliance runs: the admin's label, a late ClamAV scan, and a newly trained model.
import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../config/log.ts";
import type { Feature } from "../http/feature.ts";
import { route } from "../http/route.ts";
import { closed, nullable, oneOf } from "../http/shapes.ts";
import { learnedVersion, loadLearned } from "../pipeline/model.ts";
import { createLateScan, type LateScanNeeds } from "./late-scan.ts";
import { relabel } from "./relabel.ts";
import { EmailSummary, labels } from "./shapes.ts";

interface Needs extends LateScanNeeds {
  readonly log: Log;
}

const MODEL_POLL_MS = 250;
const SCAN_POLL_MS = 2000;

const Relabelling = closed({
  label: nullable(oneOf(labels, { description: "Null returns the email to its computed verdict.", example: "clean" })),
});

export function verdictsFeature(needs: Needs): Feature {
  const { settings, store, ledger, analysers, log } = needs;
  const stopping = new AbortController();
  const { signal } = stopping;
  let version = 0;

  function followModel(): void {
    const latest = learnedVersion(store);
    if (latest === version) return;
    version = latest;
    analysers.useModel(loadLearned(store));
    log.info({ version }, "model loaded");
  }

  async function repeat(what: string, everyMs: number, work: () => unknown): Promise<void> {
    while (!signal.aborted) {
      try {
        await work();
      } catch (err) {
        if (!signal.aborted) log.error({ err }, `${what} failed`);
      }
      await sleep(everyMs, null, { signal }).catch(() => {});
    }
  }

  return {
    routes: [
      route({
        id: "relabelEmail",
        method: "patch",
        path: "/v1/emails/{id}",
        tag: "Emails",
        permission: "emails:write",
        summary: "Relabel an email",
        description:
          "The label overrules the computed verdict in the scores, the counts and the feeds, and survives rescoring. " +
          "The findings stay as they were computed. It raises no alert. `sundew train` learns from the labels.",
        body: Relabelling,
        response: EmailSummary,
        handler: ({ caller, params, body }) => store.write((tx) => relabel(tx, ledger, caller, params.id, body.label)),
      }),
    ],
    start() {
      void repeat("loading the trained model", MODEL_POLL_MS, followModel);
      if (settings.clamav.socket) void repeat("the late ClamAV scan", SCAN_POLL_MS, createLateScan(needs, signal));
    },
    stop: () => stopping.abort(),
  };
}
