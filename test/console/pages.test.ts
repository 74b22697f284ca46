// Every page with the demo's data: accessible in both themes, and no wider than a phone.
import { expect } from "chai";
import { fillDemo } from "../../src/demo/fill.ts";
import { startSundew } from "../support/appliance.ts";
import { openTestCore } from "../support/core.ts";
import { until } from "../support/until.ts";
import { downloaded, expectAccessible, follow, press, settled, signedInTab, submit, visit } from "./browser.ts";
import { needBrowser } from "./shared-browser.ts";

describe("the console's pages", () => {
  let sundew, page, complaints;
  const first = async (list) => (await sundew.api.data("GET", `/v1/${list}`))[0];
  const total = async (list) => (await sundew.api.get(`/v1/${list}`)).body.pagination.total;

  before(async function () {
    const launching = needBrowser(this);
    const core = await openTestCore();
    await fillDemo(core, { scale: 0.05 });
    await core.close();
    sundew = await startSundew({
      dataDir: core.settings.data_dir,
      settings: { "webhooks.allow_networks": ["127.0.0.1/32"] },
    });
    // It is disabled, so nothing is sent.
    await sundew.api.data("POST", "/v1/webhooks", { url: sundew.url, events: ["threat.detected"], status: "disabled" });
    await sundew.api.data("POST", "/v1/reports", {
      name: "Weekly",
      type: "weekly_summary",
      schedule: { frequency: "weekly" },
    });
    ({ page, complaints } = await signedInTab(await launching, sundew, "admin", { timezone: "America/St_Johns" }));
  });
  afterEach(() => expect(complaints).to.deep.equal([]));
  after(async () => {
    await page?.context().close();
    await sundew?.stop();
  });

  const one = (section, query, title) => async () => {
    const item = await first(`${section}?${query}`);
    return [`/${section}/${item.id}`, item[title]];
  };
  const pages = {
    dashboard: ["/", "Dashboard"],
    emails: ["/emails?limit=12&spf=ne:permerror", "Emails"],
    email: one("emails", "threat_type=phishing", "subject"),
    honeypots: ["/honeypots?limit=8", "Honeypots"],
    honeypot: one("honeypots", "", "email_address"),
    campaigns: ["/campaigns?limit=8", "Campaigns"],
    campaign: one("campaigns", "sort=email_count", "subject"),
    leaks: ["/leaks", "Leaks"],
    leak: one("leaks", "given_to=ne:null", "given_to"),
    indicators: ["/indicators?limit=8", "Indicators"],
    indicator: async () => [`/indicators/find?limit=5&value=${(await first("indicators?type=ip")).value}`, "["],
    feeds: ["/feeds", "Feeds"],
    reports: ["/reports", "Reports"],
    report: one("reports", "name=Weekly", "name"),
    templates: ["/templates", "Report templates"],
    webhooks: ["/webhooks", "Webhooks"],
    webhook: one("webhooks", "", "url"),
    users: ["/users", "Users"],
    keys: ["/keys", "API keys"],
    "audit log": ["/audit-log?limit=8", "Audit log"],
    status: ["/status", "Status"],
    account: ["/account", "Your account"],
  };
  for (const [name, where] of Object.entries(pages)) {
    it(`shows the ${name}`, async () => {
      const [path, heading] = Array.isArray(where) ? where : await where();
      await page.setViewportSize({ width: 1366, height: 800 });
      await page.emulateMedia({ colorScheme: "light" });
      await visit(page, path);
      await settled(page, heading);
      expect(await page.getByRole("alert").allInnerTexts()).to.deep.equal([]);
      await expectAccessible(page);
      await page.setViewportSize({ width: 360, height: 740 });
      await page.emulateMedia({ colorScheme: "dark" });
      await expectAccessible(page, ["color-contrast", "scrollable-region-focusable"]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).to.equal(360);
    });
  }

  it("opens its menu on a phone", async () => {
    await press(page, "Menu");
    await follow(page, "Dashboard");
    await settled(page, "Dashboard");
    await page.getByRole("navigation", { name: "Main" }).waitFor({ state: "hidden" });
    await page.setViewportSize({ width: 1366, height: 800 });
  });

  it("leads from each kind of figure to just the emails that it counts", async () => {
    const within = (name) => page.getByRole("region", { name }).getByRole("link");
    const figures = [
      [within("Key figures").filter({ hasText: "Threats" }), (link) => link.locator("strong").innerText()],
      [within("Threat mix").last(), (link) => link.locator("b").innerText()],
      [within("Where threats come from").first(), (link) => link.locator("b").innerText()],
      [within("Busiest honeypots").nth(1), (link) => link.locator("b").innerText()],
      [within("Emails by week").nth(-2), (link) => link.locator("strong b").textContent()],
    ];
    for (const [link, read] of figures) {
      await visit(page, "/?period=365d");
      await page.getByText("the last 365 days").waitFor();
      await settled(page, "Dashboard");
      const counted = await read(link);
      expect(Number(counted)).to.be.above(0);
      await link.click();
      await page
        .getByRole("navigation", { name: "Pages" })
        .getByText(new RegExp(` of ${counted}$`))
        .waitFor();
    }
  });

  it("colours the countries on the map", async () => {
    await visit(page, "/?period=365d");
    await settled(page, "Dashboard");
    const { data } = await sundew.api.data("GET", "/api/v1/analytics/geographic?period=365d&limit=300");
    const coloured = await page
      .locator(".map a")
      .evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    const codes = coloured.map((url) => new URL(url, sundew.url).searchParams.get("country"));
    expect(codes).to.have.length.above(5);
    expect(data.map(({ code }) => code)).to.include.members(codes);
  });

  it("blocks a campaign, and lifts one of its blocks", async () => {
    await visit(page, `/campaigns/${(await first("campaigns?threat_type=phishing")).id}`);
    await press(page, "Block");
    await submit(page, "Block", { Note: "Ticket 7" });
    await page.getByRole("button", { name: "Lift the block" }).waitFor();
    const blocks = await total("feeds/blocks");
    await visit(page, "/feeds/blocks");
    await press(page.getByRole("row", { name: "Ticket 7" }).first(), "Remove");
    await submit(page, "Lift");
    await until(async () => (await total("feeds/blocks")) === blocks - 1);
  });

  it("acknowledges a leak", async () => {
    const { id } = await first("leaks?status=open");
    await visit(page, `/leaks/${id}`);
    await press(page, "Acknowledge");
    await page.getByRole("button", { name: "Reopen" }).waitFor();
    expect((await sundew.api.data("GET", `/v1/leaks/${id}`)).status).to.equal("acknowledged");
  });

  // Each is a view, a button there, the dialog's own button and fields, and a list that then has one more match.
  const changes = {
    "adds a user": [
      "/users",
      "Add user",
      "Add",
      { "Email address": "ann@example.test", Role: "analyst" },
      "users?role=analyst",
    ],
    "edits a key": ["/keys", "Edit", "Save", { "Last day (UTC)": "2999-01-31" }, "api-keys?expires_at=2999-01-31"],
    "edits a honeypot": ["/honeypots?limit=1", "Edit", "Save", { Description: "Moved" }, "honeypots?description=Moved"],
    "allows a value": [
      "/feeds/allowlist",
      "Allow a value",
      "Allow",
      { Value: "partner.test" },
      "feeds/allowlist?type=domain",
    ],
    "generates a report": [
      "/reports",
      "Generate now",
      "Generate",
      { Format: "csv", From: "2020-01-01" },
      "reports?format=csv",
    ],
    "triages a campaign": [
      "/campaigns/FIRST",
      "Status and notes",
      "Save",
      { Status: "resolved" },
      "campaigns?status=resolved",
    ],
  };
  for (const [name, [path, opener, button, fields, list]] of Object.entries(changes)) {
    it(name, async () => {
      const before = await total(list);
      await visit(page, path.replace("FIRST", (await first("campaigns")).id));
      await press(page, opener);
      await submit(page, button, fields);
      await until(async () => (await total(list)) === before + 1);
    });
  }

  it("adds a template", async () => {
    await visit(page, "/templates");
    await press(page, "Add template");
    await page.getByLabel("Top threats").check();
    await submit(page, "Add", { Name: "For the board" });
    await page.getByRole("row", { name: /For the board.*Executive summary.*Top threats/ }).waitFor();
  });

  it("filters by any field, pages and sorts, and Back undoes each", async () => {
    const shows = (range) => page.getByRole("navigation", { name: "Pages" }).getByText(range).waitFor();
    const matching = await total("emails?threat_score=gte:75");
    await visit(page, "/emails?limit=5");
    await press(page, "Filter");
    await submit(page, "Add", { Field: "threat_score", Test: "gte:", Value: "75" });
    await shows(`1–5 of ${matching}`);
    await follow(page, "Next page");
    await shows(`6–10 of ${matching}`);
    await follow(page, "Verdict");
    await shows(`1–5 of ${matching}`);
    expect(new URL(page.url()).search).to.equal("?limit=5&threat_score=gte:75&sort=threat_score:desc");
    await page.goBack();
    await shows(`6–10 of ${matching}`);
  });

  it("exports emails, and saves a feed", async () => {
    await press(page, "Export");
    const file = await downloaded(page, () =>
      submit(page, "Download", { "The last": "365d", Verdict: "spam", Format: "json" }),
    );
    expect(JSON.parse(file.bytes)).to.have.lengthOf(await total("emails?threat_type=spam"));
    await visit(page, "/feeds");
    const feed = await downloaded(page, () => press(page, "Download ips.txt"));
    expect(feed).to.deep.equal({ name: "ips.txt", bytes: (await sundew.api.get("/v1/feeds/ips.txt")).bytes });
  });

  it("looks up a value that was pasted in its defanged form", async () => {
    const { value, email_count } = await first("indicators?type=domain");
    await visit(page, "/indicators?limit=1");
    await press(page, "Look up a value");
    await submit(page, "Look up", { Value: value.replaceAll(".", "[.]") });
    await page.getByRole("region", { name: "Sightings" }).getByText("Domain").waitFor();
    await page
      .getByRole("navigation", { name: "Pages" })
      .getByText(new RegExp(` of ${email_count}$`))
      .waitFor();
  });

  it("keeps a chosen theme over the system's", async () => {
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    await page.emulateMedia({ colorScheme: "dark" });
    const dark = await background();
    await page.emulateMedia({ colorScheme: "light" });
    expect(await background()).to.not.equal(dark);
    await visit(page, "/account");
    await page.getByLabel("Theme").selectOption("dark");
    await page.reload();
    await settled(page, "Your account");
    expect(await background()).to.equal(dark);
  });
});
