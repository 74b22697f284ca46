// An admin's first hour, from an empty install. Each test goes on from the one before.
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "chai";
import { Webhook } from "standardwebhooks";
import { startSundew } from "../support/appliance.ts";
import { plainMail } from "../support/mail.ts";
import { needProgram } from "../support/programs.ts";
import { until } from "../support/until.ts";
import {
  downloaded,
  expectAccessible,
  follow,
  linkFor,
  openTab,
  press,
  settled,
  signedInTab,
  submit,
  visit,
} from "./browser.ts";
import { needBrowser } from "./shared-browser.ts";

const TRAP = "billing@honey.test";

const phishing = plainMail({
  From: "PayPal Security <service@paypa1-secure.test>",
  Subject: "Your account has been suspended",
  "Content-Type": "text/html",
  body: `<p>Dear customer, your account will be closed within 24 hours. Verify your password now:</p>
    <a href="http://paypa1-secure.test/login">https://www.paypal.com/signin</a>`,
});

describe("the console's jobs", () => {
  let browser, sundew, page, complaints;
  const rows = () => page.locator("tbody tr");
  const expectRows = (count) => until(async () => (await rows().count()) === count);
  const open = async (name) => {
    await follow(page.getByRole("navigation", { name: "Main" }), name);
    await settled(page, name);
  };

  before(async function () {
    [browser, sundew] = await Promise.all([
      needBrowser(this),
      startSundew({ settings: { "webhooks.allow_networks": ["127.0.0.1/32"] } }),
    ]);
    ({ page, complaints } = await openTab(browser, sundew));
  });
  afterEach(() => expect(complaints).to.deep.equal([]));
  after(async () => {
    await page?.context().close();
    await sundew?.stop();
  });

  it("tells how to get a link when there is no relay", async () => {
    await page.goto(sundew.url);
    await page.getByLabel("Email address").fill("o'hara@example.test");
    await press(page, "Send me a link");
    await page.getByText(String.raw`sundew users login-link 'o'\''hara@example.test'`).waitFor();
    await expectAccessible(page);
  });

  it("spends a link only on a click, and keeps no token where a script can read it", async () => {
    const link = await linkFor(sundew, "admin", { timezone: "Asia/Kathmandu" });
    await page.goto(link);
    await page.reload();
    await press(page, "Sign in");
    await settled(page, "Welcome to Sundew");
    expect(page.url()).to.not.include("token");
    const readable = await page.evaluate(
      "(async () => [document.cookie, localStorage.length, sessionStorage.length, await indexedDB.databases()])()",
    );
    expect(readable).to.deep.equal(["", 0, 0, []]);
    expect((await page.context().cookies()).map(({ httpOnly }) => httpOnly)).to.deep.equal([true]);

    await page.goto(link);
    await press(page, "Sign in");
    await page.getByRole("alert").getByText("unknown, used or expired").waitFor();
  });

  it("stays signed in when several tabs load at once", async () => {
    const tabs = [page, await page.context().newPage(), await page.context().newPage()];
    await Promise.all(tabs.map((tab) => tab.goto("")));
    for (const tab of tabs) await settled(tab, "Welcome to Sundew");
    for (const tab of tabs.slice(1)) await tab.close();
    await expectAccessible(page);
  });

  it("adds a honeypot, and shows the API's refusal at its field", async () => {
    await press(page, "Add another");
    await submit(page, "Add", { Address: "no address" });
    await page.locator("[name=email_address][aria-invalid=true]:focus").waitFor();
    await expectAccessible(page);
    await submit(page, "Add", { Address: TRAP, Description: "On the contact page" });
    await page.getByText(`${TRAP} is waiting for mail`).waitFor();
    const [saved] = await sundew.api.data("GET", `/v1/honeypots?email=${TRAP}`);
    expect(saved).to.deep.include({
      description: "On the contact page",
      alerts: { enabled: true, threat_threshold: 50 },
    });
  });

  it("offers a command that really sends the first message", async function () {
    needProgram(this, "curl");
    await press(page, "Copy the test command");
    execSync(await page.evaluate("navigator.clipboard.readText()"), { env: { PATH: process.env.PATH } });
    await settled(page, "Dashboard");
    const [{ id }] = await sundew.api.data("GET", "/v1/emails?subject=Hello");
    await sundew.api.data("DELETE", `/v1/emails/${id}`);
  });

  it("shows mail as it arrives, if it passes the filters", async () => {
    await open("Emails");
    await sundew.send(TRAP, plainMail({ Subject: "Lunch on Monday" }));
    await page.getByRole("link", { name: "Lunch on Monday" }).waitFor();

    await page.keyboard.press("/");
    await page.keyboard.type("suspended");
    await page.waitForURL(/\?q=suspended$/);
    await page.getByText("Nothing matches").waitFor();
    await sundew.capture(TRAP, plainMail({ Subject: "Lunch on Tuesday" }));
    await sundew.send(TRAP, phishing);
    await page.getByText("1–1 of 1").waitFor();
    expect(await rows().innerText()).to.include("Your account has been suspended");
  });

  it("tells why a message is phishing, in the user's time zone", async () => {
    const [{ id }] = await sundew.api.data("GET", "/v1/emails?q=suspended");
    const email = await sundew.api.data("GET", `/v1/emails/${id}`);
    await follow(page, email.subject);
    const verdict = page.getByRole("region", { name: "Verdict" });
    await verdict.getByRole("heading", { name: "This is phishing" }).waitFor();
    const [strongest] = email.findings
      .filter((each) => each.category === "phishing")
      .sort((a, b) => b.points - a.points);
    expect(await verdict.getByRole("listitem").first().innerText()).to.include(strongest.description);
    const kathmandu = new Date(Date.parse(email.received_at) + 345 * 60_000).toISOString().slice(11, 19);
    expect(await page.locator("main header time").innerText()).to.include(kathmandu);

    await follow(page, "Links");
    await press(rows().filter({ hasText: "paypa1" }), "Copy the defanged link");
    expect(await page.evaluate("navigator.clipboard.readText()")).to.equal("hxxp[://]paypa1-secure[.]test/login");
    const file = await downloaded(page, () => press(page, "Download .eml"));
    expect(file.name).to.equal(`${id}.eml`);
    expect(file.bytes).to.deep.equal((await sundew.api.get(`/v1/emails/${id}/raw`)).bytes);
  });

  it("relabels it", async () => {
    await press(page, "Relabel");
    await submit(page, "Save", { Label: "clean" });
    await page.getByRole("heading", { name: "This looks clean" }).waitFor();
  });

  it("reads and deletes mail by keyboard alone", async () => {
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    await open("Emails");
    await expectRows(3);
    await page.locator("main").focus();
    await keys("j", "j", "Enter");
    await settled(page, "Lunch on Tuesday");
    await keys("j");
    await settled(page, "Lunch on Monday");
    await keys("u");
    await page.locator("a:focus", { hasText: "Lunch on Monday" }).waitFor();
    await keys("x", "k", "x", "#");
    await page.getByRole("dialog", { name: "Delete 2 emails?" }).waitFor();
    await keys("Tab", "Enter");
    await expectRows(1);
    expect(await sundew.api.data("GET", "/v1/emails?fields=subject")).to.deep.equal([
      { subject: "Your account has been suspended" },
    ]);
  });

  it("imports, generates, changes and deletes honeypots in bulk", async () => {
    await open("Honeypots");
    await press(page, "Import");
    const buffer = Buffer.from(`Email;Tags\nhr@bulk.test;people\n${TRAP};old\n`);
    await page
      .getByLabel("Take the list from a file")
      .setInputFiles({ name: "list.csv", mimeType: "text/csv", buffer });
    await until(() => page.getByLabel("Addresses", { exact: true }).inputValue());
    await submit(page, "Import");
    await page.getByText("1 address already existed").waitFor();
    await press(page, "Done");
    await press(page, "Generate");
    await submit(page, "Generate", { Domain: "bulk.test", "How many": "3" });
    await press(page, "Done");

    await page.getByLabel("Search addresses").fill("bulk.test");
    await expectRows(4);
    await page.getByLabel("Select all on this page").check();
    await press(page, "Change");
    await submit(page, "Save", { Status: "suspended" });
    await page.getByText("Changed 4 honeypots").waitFor();
    const changed = await sundew.api.data("GET", "/v1/honeypots?status=suspended&fields=tags");
    expect(changed).to.deep.equal([{ tags: ["people"] }, { tags: [] }, { tags: [] }, { tags: [] }]);

    await page.getByLabel("Select all on this page").check();
    await press(page, "Delete");
    await submit(page, "Delete");
    await page.getByText("Nothing matches").waitFor();
    expect(await sundew.api.data("GET", "/v1/honeypots")).to.have.lengthOf(2);
  });

  it("schedules a report, runs it and downloads it", async () => {
    await open("Reports");
    await press(page, "Schedule");
    await submit(page, "Schedule", { Name: "For Fridays", Day: "friday", At: "07:30" });
    await page.getByText("Every Friday at 07:30, Asia/Kathmandu").waitFor();
    await press(page, "Run now");
    const file = await downloaded(page, () => press(page, "Download"));
    expect(file.name).to.match(/\.pdf$/);
    expect(file.bytes.subarray(0, 5).toString()).to.equal("%PDF-");

    await press(page, "Edit");
    await submit(page, "Save", { "How often": "monthly", "Day of the month": "15" });
    await page.getByText("Day 15 of each month at 07:30").waitFor();
  });

  it("tests a webhook, which keeps its password through an edit, and shows its deliveries", async () => {
    const requests = [];
    const endpoint = createServer(async (request, response) => {
      requests.push({ headers: request.headers, body: await text(request) });
      response.end();
    }).listen(0, "127.0.0.1");
    await once(endpoint, "listening");
    try {
      await open("Webhooks");
      await press(page, "Add webhook");
      await submit(page, "Add", { URL: `http://soc:hunter2@127.0.0.1:${endpoint.address().port}/hook` });
      const secret = await page.getByText(/^whsec_/).innerText();
      await press(page, "Done");
      await follow(page, "/hook");
      await press(page, "Edit");
      await submit(page, "Save", { Description: "Opens a ticket" });
      await press(page, "Send a test");
      await page.getByText("The endpoint took it").waitFor();
      const [{ headers, body }] = requests;
      expect(new Webhook(secret).verify(body, headers).type).to.equal("webhook.test");
      expect(headers.authorization).to.equal(`Basic ${btoa("soc:hunter2")}`);

      await press(page, "Done");
      await sundew.send(TRAP, phishing);
      await rows().filter({ hasText: "threat.detected" }).waitFor();
    } finally {
      endpoint.close().closeAllConnections();
    }
  });

  it("shows a new key once, and revokes it", async () => {
    await open("API keys");
    await press(page, "Create key");
    await submit(page, "Create", { Name: "SIEM" });
    const api = sundew.api.as(await page.getByRole("dialog").getByText(/^sdw_/).innerText());
    expect([(await api.get("/v1/emails")).status, (await api.get("/v1/honeypots")).status]).to.deep.equal([200, 403]);
    await press(page, "Done");
    await press(rows().filter({ hasText: "SIEM" }), "Revoke");
    await submit(page, "Revoke");
    await expectRows(1);
    expect((await api.get("/v1/emails")).status).to.equal(401);
  });

  it("renews an access token that has expired, without a word", async () => {
    await page.route("**/v1/audit-log*", (route) => route.fulfill({ status: 401, json: {} }), { times: 1 });
    await Promise.all([page.waitForResponse("**/v1/auth/refresh"), open("Audit log")]);
    await page.getByText("honeypot.created").first().waitFor();
  });

  it("says what went wrong, and recovers", async () => {
    await page.route("**/v1/users?*", (route) => route.abort(), { times: 1 });
    await open("Users");
    await page.getByText("Sundew does not answer").waitFor();
    await press(page, "Try again");
    await expectRows(1);
    await visit(page, "/emails?threat_score=high");
    await page.getByText("threat_score must be a number").waitFor();
    await follow(page, "Remove the filter on Threat score");
    await expectRows(2);
    await visit(page, "/emails/em_0000009999");
    await page.getByRole("alert").getByText("Not found").waitFor();
  });

  it("offers a viewer nothing that they may not do", async () => {
    const { page: viewer } = await signedInTab(browser, sundew, "viewer");
    const menu = await viewer.getByRole("navigation", { name: "Main" }).getByRole("link").allInnerTexts();
    expect(menu).to.include("Emails").and.not.include("Webhooks").and.not.include("Users");
    const changing = { name: /^(Add|Import|Generate$|Edit|Delete|Relabel|Schedule)/ };
    for (const [path, heading] of [
      ["/honeypots", "Honeypots"],
      ["/reports", "Reports"],
      ["/emails", "Emails"],
    ]) {
      await visit(viewer, path);
      await settled(viewer, heading);
      expect(await viewer.getByRole("button", changing).or(viewer.getByRole("checkbox")).count(), path).to.equal(0);
    }
    await follow(viewer, "Your account has been suspended");
    await settled(viewer, "suspended");
    expect(await viewer.getByRole("button", changing).count()).to.equal(0);
    await visit(viewer, "/users");
    await settled(viewer, "Not for your role");

    const [{ id }] = await sundew.api.data("GET", "/v1/users?role=viewer");
    await sundew.api.data("DELETE", `/v1/users/${id}`);
    await visit(viewer, "/honeypots");
    await viewer.getByText("Your sign-in has ended").waitFor();
    await viewer.context().close();
  });

  it("signs out of every tab", async () => {
    const other = await page.context().newPage();
    await other.goto("emails");
    await settled(other, "Emails");
    await press(page, "Sign out");
    for (const tab of [page, other]) await settled(tab, "Sign in");
    expect(await page.context().cookies()).to.deep.equal([]);
  });
});
