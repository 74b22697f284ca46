import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { startReceiver } from "../support/webhook-receiver.ts";
import { atEnd, expectSound, MB, number, report, scaled, seconds, startLoad, startSubject } from "./harness.ts";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

describe("soak", function () {
  const duration = scaled(600, 30) * 1000;
  this.timeout(duration + 240_000);

  it("with mail, queries, a webhook, retention and backups at once", async () => {
    const maxSize = scaled(200, 10);
    const subject = await startSubject({
      "retention.max_size": `${maxSize} MB`,
      "retention.interval": "10s",
      "backup.interval": `${duration / 5}ms`,
      "backup.keep": 1,
      "webhooks.keep_deliveries": "10s",
    });
    const endpoint = await startReceiver();
    atEnd(endpoint.close);
    await subject.api.data("POST", "/v1/webhooks", { url: endpoint.url, events: ["email.received"] });
    const load = startLoad(subject, { senders: 8, gapMs: 80 });

    const paths = [
      "/v1/emails?q=invoice",
      "/api/v1/analytics/overview",
      "/v1/status",
      "/metrics",
      "/v1/emails?sort=threat_score:desc",
    ];
    const samples = [];
    for (const end = performance.now() + duration; performance.now() < end; await sleep(200)) {
      expect((await subject.api.get(paths[samples.length % paths.length])).status).to.equal(200);
      samples.push({ memory: subject.memory() / MB, wal: statSync(`${subject.database}-wal`).size / MB });
      endpoint.requests.length = 0;
    }
    await load.stop();
    await subject.drained();

    // The first fifth is the warm-up.
    const fifth = (nth) =>
      median(samples.slice((samples.length * (nth - 1)) / 5, (samples.length * nth) / 5).map((each) => each.memory));
    const wal = Math.max(...samples.map((each) => each.wal));
    report(
      `${number(duration / 1000)} s of mail, queries, a webhook, retention to ${maxSize} MB and backups`,
      `${number(load.acknowledged.length)} messages, the slowest acknowledged in ${seconds(load.slowest)}. Median memory in each fifth: ${[1, 2, 3, 4, 5].map((nth) => number(fifth(nth))).join(", ")} MB. The WAL peaked at ${number(wal)} MB.`,
    );
    expect(load.refused).to.deep.equal([]);
    expect((await subject.api.data("GET", "/api/v1/analytics/overview")).metrics.total_emails).to.equal(
      load.acknowledged.length,
    );
    expect(fifth(5)).to.be.below(fifth(2) * 1.2);
    expect(wal).to.be.below(256);
    await expectSound(subject.dataDir);
  });
});
