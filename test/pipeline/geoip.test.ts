import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { Failure } from "../../src/config/failure.ts";
import { createLocator } from "../../src/pipeline/geoip.ts";

const nowhere = { country: null, asn: null, asOrganisation: null };

function encode(value) {
  if (typeof value === "number") return Buffer.from([0xc4, value >>> 24, value >>> 16, value >>> 8, value]);
  if (typeof value === "string") {
    const head = value.length < 29 ? [0x40 | value.length] : [0x40 | 29, value.length - 29];
    return Buffer.concat([Buffer.from(head), Buffer.from(value)]);
  }
  return Buffer.concat([Buffer.from([0xe0 | Object.keys(value).length]), ...Object.entries(value).flat().map(encode)]);
}

/** An IPv4 database of one node, which has `record` for 0.0.0.0/1. */
const database = (record) =>
  Buffer.concat([
    Buffer.from([0, 0, 17, 0, 0, 1]),
    Buffer.alloc(16),
    encode(record),
    Buffer.from("\xab\xcd\xefMaxMind.com", "latin1"),
    encode({ node_count: 1, record_size: 24, ip_version: 4, binary_format_major_version: 2, build_epoch: 1700000000 }),
  ]);

describe("createLocator", () => {
  let folder;
  before(() => {
    folder = mkdtempSync(join(tmpdir(), "sundew-geoip-"));
  });
  after(() => rmSync(folder, { recursive: true }));
  const file = (content) => {
    writeFileSync(join(folder, "a.mmdb"), content);
    return join(folder, "a.mmdb");
  };

  it("finds countries in the bundled data, for IPv4, mapped and IPv6 addresses", () => {
    const { locate, dataDate } = createLocator({ country_file: null, asn_file: null });
    for (const ip of ["8.8.8.8", "::ffff:8.8.8.8", "2001:4860::1"]) {
      expect(locate(ip)).to.deep.equal({ ...nowhere, country: "US" });
    }
    for (const ip of ["127.0.0.1", "10.1.2.3", "::1", "203.0.113.9", "", "junk"]) {
      expect(locate(ip)).to.deep.equal(nowhere);
    }
    expect(dataDate()).to.be.above(new Date("2026-01-01"));
  });

  it("reads the common layouts of an admin's files", () => {
    for (const record of [
      { country: { iso_code: "NZ" }, autonomous_system_number: 64500, autonomous_system_organization: "Example" },
      { country: "New Zealand", country_code: "NZ", asn: "AS64500", as_name: "Example" },
    ]) {
      const path = file(database(record));
      const { locate, dataDate } = createLocator({ country_file: path, asn_file: path });
      expect(locate("8.8.8.8")).to.deep.equal({ country: "NZ", asn: 64500, asOrganisation: "Example" });
      expect(locate("198.51.100.1")).to.deep.equal(nowhere);
      expect(locate("2001:4860::1")).to.deep.equal(nowhere);
      expect(dataDate().getTime()).to.equal(1700000000000);
    }
  });

  it("names the setting whose file is missing or is something else", () => {
    expect(() => createLocator({ country_file: join(folder, "none"), asn_file: null })).to.throw(
      Failure,
      /^geoip.country_file: .* can't be read \(ENOENT\)\.$/,
    );
    for (const content of ["", "start,end,country\n"]) {
      expect(() => createLocator({ country_file: null, asn_file: file(content) })).to.throw(
        Failure,
        /^geoip.asn_file: .* is not an MMDB file\.$/,
      );
    }
  });
});
