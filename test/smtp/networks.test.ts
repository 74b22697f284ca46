import { isIP } from "node:net";
import { expect } from "chai";
import fc from "fast-check";
import { inNetworks } from "../../src/config/networks.ts";
import { networkOf, plainIp } from "../../src/smtp/networks.ts";

describe("networks", () => {
  it("counts an IPv4 address or an IPv6 /64 as one source", () => {
    for (const ip of ["192.0.2.1", "::ffff:192.0.2.1", "::FFFF:c000:201"]) expect(networkOf(ip)).to.equal("192.0.2.1");
    expect(networkOf("2001:DB8:0:1:a:b:c:d")).to.equal("2001:db8:0:1::/64");
    expect(networkOf("fe80::1%eth0.5")).to.equal("fe80::/64");
  });

  it("reads every spelling of an IPv6 address", () => {
    const property = fc.property(fc.ipV6(), (ip) => isIP(plainIp(ip)) > 0 && networkOf(ip) === networkOf(plainIp(ip)));
    fc.assert(property, { seed: 5952, numRuns: 3000 });
  });

  it("matches addresses and ranges of both families", () => {
    const listed = inNetworks(["10.0.0.0/8", "192.0.2.1", "2001:db8::/32"]);
    const inside = ["10.255.0.1", "::ffff:10.0.0.1", "192.0.2.1", "2001:db8:ffff::1"];
    expect([...inside, "11.0.0.0", "192.0.2.2", "2001:db9::", "junk", ""].filter(listed)).to.deep.equal(inside);
    expect(inNetworks([])("10.0.0.1")).to.equal(false);
  });
});
