import { expect } from "chai";
import fc from "fast-check";
import { secondsUntil, spend } from "../../src/access/quotas.ts";
import { createThrottle } from "../../src/access/throttle.ts";
import { RateLimited } from "../../src/http/gate.ts";

describe("quotas", () => {
  const quotas = fc
    .array(fc.record({ limit: fc.integer({ min: 1, max: 6 }), lengthMs: fc.integer({ min: 500, max: 20_000 }) }), {
      minLength: 1,
      maxLength: 4,
    })
    .map((all) => all.map((each, index) => ({ ...each, name: `q${index}` })));

  function forEachCall(check) {
    const property = fc.property(quotas, fc.array(fc.nat(1500), { minLength: 20, maxLength: 60 }), (all, gaps) => {
      const windows = new Map();
      let now = 0;
      for (const gap of gaps) {
        now += gap;
        const before = new Map(windows);
        const standing = spend(windows, all, now);
        check({ standing, before, windows, now, all, allowedAt: (time) => spend(new Map(windows), all, time).allowed });
      }
    });
    fc.assert(property, { seed: 4 });
  }

  it("name the first moment at which a refused call would pass", () => {
    forEachCall(({ standing, now, allowedAt }) => {
      if (standing.allowed) return;
      const wait = secondsUntil(standing.endsAt, now);
      expect([allowedAt(now + (wait - 1) * 1000), allowedAt(now + wait * 1000)]).to.eql([false, true]);
    });
  });

  it("count a refused call nowhere", () => {
    forEachCall(({ standing, before, windows }) => standing.allowed || expect(windows).to.eql(before));
  });

  it("allow exactly as many more calls as they say remain", () => {
    forEachCall(({ standing, windows, all, now }) => {
      const copy = new Map(windows);
      let more = 0;
      while (spend(copy, all, now).allowed) more++;
      expect(more).to.equal(standing.remaining);
    });
  });

  it("start afresh when the clock is set back", () => {
    const windows = new Map();
    const one = [{ name: "minute", limit: 1, lengthMs: 60_000 }];
    expect([1e9, 1e9, 5].map((now) => spend(windows, one, now).allowed)).to.eql([true, false, true]);
  });
});

describe("the throttle", () => {
  it("counts an IPv6 /64 as one client, for a minute", () => {
    const throttle = createThrottle(1, "tries");
    throttle("2001:db8:0:1::1", 0);
    throttle("2001:db8:0:2::1", 0);
    expect(() => throttle("2001:DB8:0:1:ffff::2", 1000)).to.throw(RateLimited, "in 59 s");
    throttle("2001:db8:0:1::1", 60_000);
  });

  it("remembers a bounded number of clients", () => {
    const throttle = createThrottle(1, "tries");
    const address = (index) => `10.0.${index >> 8}.${index & 255}`;
    for (let index = 0; index <= 10_000; index++) throttle(address(index), 0);
    expect(() => throttle(address(1), 0)).to.throw(RateLimited);
    throttle(address(0), 0);
  });
});
