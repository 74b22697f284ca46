import { expect } from "chai";
import { parseHoneypotAddress } from "../../src/honeypots/address.ts";
import { believableName } from "../../src/honeypots/generate.ts";
import { readVendorSheet } from "../../src/honeypots/generate-vendors.ts";
import { failureOf, reopenIntel } from "../intel/support.ts";
import { runCli } from "../support/appliance.ts";
import { scratchFolder } from "../support/scratch.ts";

const read = async (text) => (await readVendorSheet(Buffer.from(text))).vendors;

describe("generating honeypots", () => {
  it("makes valid addresses that don't repeat", () => {
    const names = Array.from({ length: 2000 }, believableName);
    for (const name of names) expect(parseHoneypotAddress(`${name}@honey.test`)?.local).to.equal(name);
    expect(new Set(names).size).to.be.at.least(1999);
  });

  const vendors = [
    { name: "Müller GmbH", domains: ["xn--mller-kva.example"] },
    { name: "Shop", domains: ["shop.example", "news@esp.example"] },
  ];
  const lists = {
    "no header": "Müller GmbH, müller.example\nShop, shop.example, news@esp.example\n",
    "a header": "name,domain\nMüller GmbH,müller.example\nShop,shop.example news@esp.example\n",
    "a title, semicolons and web addresses":
      '\ufeffOur vendors\r\n\r\nWebsite;Vendor\r\nhttps://www.Müller.example/de;Müller GmbH\r\n"@shop.example; news@esp.example";Shop\r\n',
  };
  for (const [name, text] of Object.entries(lists))
    it(`reads a list with ${name}`, async () => expect(await read(text)).to.eql(vendors));

  it("names a vendor after its domain where the list has no names", async () => {
    expect(await read("shop.example\n")).to.eql([{ name: "shop.example", domains: ["shop.example"] }]);
  });

  it("names the line of a vendor with no domain, or a wrong one", async () => {
    expect((await failureOf(read("name,domain\nShop,shop.example\nAcme,\n"))).message).to.match(
      /^Line 3: "Acme" has no domain/,
    );
    expect((await failureOf(read("name,domain\nAcme,co.uk\n"))).message).to.match(/^Line 2: "co.uk" is not a domain/);
  });

  it("gives each vendor one address, however often the command is run", async () => {
    const dataDir = scratchFolder();
    const run = async (input) =>
      (await runCli(["honeypots", "generate", "-", "--domain", "honey.test", "--json"], { dataDir, input })).json;
    const [shop] = await run("name,domain\nShop,shop.example\nshop,shop-mail.example\n");
    expect(shop).to.deep.include({
      purpose: "leak-detection",
      given_to: "Shop",
      expected_senders: ["shop.example", "shop-mail.example"],
    });
    const again = await run("name,domain\nShop,shop.example\nBank,bank.example\n");
    expect(again.map((each) => [each.given_to, each.email_address === shop.email_address])).to.eql([
      ["Shop", true],
      ["Bank", false],
    ]);
  });

  it("prints plain addresses one a line", async () => {
    const { stdout } = await runCli(["honeypots", "generate", "--domain", "honey.test", "--count", "3"]);
    expect(stdout).to.match(/^(?:[a-z._]+\d+@honey\.test\n){3}$/);
  });

  it("generates and imports through the API", async () => {
    const intel = reopenIntel();
    const generate = (body) => intel.call("generateHoneypots", { body: { domain: "honey.test", ...body } });
    expect((await generate({ count: 40, tags: ["web"] })).created).to.have.length(40);
    expect((await generate({ list: lists["a header"] })).created).to.have.length(2);
    expect((await generate({ vendors })).existing).to.have.length(2);
    for (const body of [{ domain: "nodot" }, { vendors, count: 2 }, { vendors: [{ name: "A", domains: ["?"] }] }]) {
      expect((await failureOf(generate(body))).code).to.equal("validation_error");
    }
    const imported = await intel.call("importHoneypots", { body: { list: "a@honey.test\nA@honey.test" } });
    expect([imported.created.length, imported.skipped]).to.eql([1, ["A@honey.test"]]);
    await intel.close();
  });
});
