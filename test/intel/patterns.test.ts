import { expect } from "chai";
import { addHoneypot } from "../support/core.ts";
import { openIntel, reopenIntel, times } from "./support.ts";

const HOUR = 3_600_000;
const settings = { "intel.burst_minimum": 10, "intel.burst_factor": 3, "intel.harvest_addresses": 5 };

describe("patterns", () => {
  let intel;
  beforeEach(async () => {
    intel = await openIntel(settings);
  });
  afterEach(() => intel.close());
  async function restart() {
    await intel.close();
    intel = reopenIntel({ ...settings, data_dir: intel.settings.data_dir });
  }
  const inHour = (hour, count, cause = "capture") =>
    intel.receive(
      times(count, () => ({ receivedAt: hour * HOUR })),
      cause,
    );
  async function tryAddresses(ip, names) {
    for (const name of names) intel.feature.onUnknownRecipient({ ip, recipient: `${name}@honey.test` });
    await intel.store.write(() => {});
  }

  it("raise a burst once, against the honeypot's own usual rate", async () => {
    for (let hour = 0; hour < 24; hour++) await inHour(hour, 8);
    await inHour(24, 23);
    expect(intel.patterns("burst")).to.be.empty;
    await inHour(24, 20);
    await restart();
    await inHour(24, 20);
    await inHour(25, 60);
    expect(intel.patterns("burst").map((each) => [each.email_count, each.usual_per_hour])).to.eql([[24, 8]]);
    await inHour(100, 40);
    expect(intel.patterns("burst")).to.have.length(2);
  });

  it("see no burst in an import", async () => {
    await inHour(1, 50, "import");
    expect(intel.patterns("burst")).to.be.empty;
  });

  it("raise a harvest once for a source that tries many unknown addresses", async () => {
    await tryAddresses("203.0.113.7", [..."aaaaaAbcd"]);
    await tryAddresses("203.0.113.8", [..."efg"]);
    expect(intel.patterns("harvest")).to.be.empty;
    await tryAddresses("203.0.113.7", [..."efghijklmn"]);
    await restart();
    await tryAddresses("203.0.113.7", [..."opqrstu"]);
    for (const at of [1, 2, 3, 4, 5]) await tryAddresses(`2001:db8::${at}`, [at]);
    expect(intel.patterns("harvest").map((each) => each.source_ip)).to.eql(["203.0.113.7", "2001:db8::/64"]);
  });

  it("raise a harvest for many addresses of a catch-all, and not for many honeypots", async () => {
    const catchAll = await addHoneypot(intel, "*@all.test");
    const to = (honeypot) =>
      times(12, (at) => ({ honeypots: [honeypot], envelope: { recipients: [`user${at}@all.test`] } }));
    await intel.receive(to(1));
    expect(intel.patterns("harvest")).to.be.empty;
    await intel.receive(to(catchAll));
    expect(intel.patterns("harvest").map((each) => each.honeypot_id)).to.eql(["hp_0000000002"]);
  });
});
