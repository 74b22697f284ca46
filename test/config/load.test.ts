import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { loadSettings, settingsWith } from "../../src/config/load.ts";
import { exampleConfig } from "../../src/config/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

function load(yaml, env = {}) {
  const path = join(scratchFolder(), "sundew.yaml");
  writeFileSync(path, yaml);
  return { ...loadSettings(path, env), config_file: null };
}

describe("settings", () => {
  it("has the documented defaults", () => {
    const { smtp, http, dns } = settingsWith();
    expect(smtp).to.include({ host: null, port: 2525, max_message_size: 50 * 2 ** 20, max_recipients: 100 });
    expect(smtp).to.include({ max_connections: 1000, max_connections_per_ip: 50 });
    expect(http).to.include({ host: "127.0.0.1", port: 8025, public_url: null });
    expect(dns).to.deep.include({ enabled: true, servers: [] });
  });

  it("takes the file over the defaults, and the environment over the file", () => {
    const settings = load("smtp:\n  port: 25\n  max_recipients: 5\n", { SUNDEW_SMTP_PORT: "26" });
    expect(settings.smtp).to.include({ port: 26, max_recipients: 5 });
  });

  it("finds sundew.yaml in the data folder", () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "sundew.yaml"), "http:\n  port: 9000\n");
    expect(loadSettings(undefined, { SUNDEW_DATA_DIR: folder }).http.port).to.equal(9000);
  });

  it("reads a file as people type it", () => {
    const settings = load(
      '\ufeffSMTP:\r\n  Max_Message_Size: 1.5mb\r\n\r\nhttp.port: "81"\r\ndns:\r\n  enabled: No\r\nlog:\r\n',
    );
    expect([settings.smtp.max_message_size, settings.http.port, settings.dns.enabled]).to.eql([
      1.5 * 2 ** 20,
      81,
      false,
    ]);
  });

  it("reads a list from a variable, with commas or as JSON", () => {
    for (const value of ["10.0.0.0/8, ::1", '["10.0.0.0/8","::1"]']) {
      expect(load("", { SUNDEW_HTTP_TRUSTED_PROXIES: value }).http.trusted_proxies).to.eql(["10.0.0.0/8", "::1"]);
    }
  });

  for (const [what, yaml, message] of [
    ["an unknown key", "smtp:\n  port: 25\n  prot: 1\n", /line 3: smtp\.prot is not a setting.*smtp\.port/],
    ["an unknown section", "\nsmpt:\n  port: 25\n", /line 2: smpt is not a setting.*smtp/],
    ["a bad number", "http:\n  port: 70000\n", /line 2: http\.port must be a whole number from 0 to 65535, not 70000/],
    [
      "a bad list item",
      "http:\n  trusted_proxies:\n    - 10.0.0.1\n    - nope\n",
      /line 4: http\.trusted_proxies\.1 must/,
    ],
    [
      "a duration with no unit",
      "analysis:\n  timeout: 30\n",
      /line 2: analysis\.timeout must be a duration with its unit/,
    ],
    ["a section given a value", "smtp: 25\n", /line 1: smtp is a section/],
    ["a setting given twice", "smtp.port: 1\nsmtp:\n  port: 2\n", /line 3: smtp\.port is set twice/],
    ["broken YAML", "smtp:\n\tport: 25\n", /line 2: this is not valid YAML/],
    ["another encoding", Buffer.from("\ufeffsmtp:\n", "utf16le"), /is not UTF-8 text/],
  ]) {
    it(`refuses ${what}, and says where`, () => expect(() => load(yaml)).to.throw(message));
  }

  it("names a bad or misspelt variable, but leaves those of Kubernetes alone", () => {
    expect(() => load("", { SUNDEW_SMTP_PORT: "x" })).to.throw(/^SUNDEW_SMTP_PORT: smtp\.port must/);
    expect(() => load("", { SUNDEW_SMTP_PROT: "1" })).to.throw(/^SUNDEW_SMTP_PROT is not a setting/);
    expect(load("", { SUNDEW_PORT: "tcp://10.0.0.1:25", SUNDEW_SMTP_SERVICE_HOST: "10.0.0.1" }).smtp.port).to.equal(
      2525,
    );
  });

  it("does not repeat a URL that may hold a password", () => {
    expect(() => load("outbound:\n  smtp_url: imap://me:hunter2@host\n")).to.throw(/^(?!.*hunter2).*smtp:\/\//);
  });

  it("gives the defaults from the example file, also with every line uncommented", () => {
    expect(load(exampleConfig())).to.eql(settingsWith());
    expect(load(exampleConfig().replace(/^( *)# /gm, "$1"))).to.eql(settingsWith());
  });
});
