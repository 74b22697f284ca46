// Drives the console in Chromium as a user does: by roles, labels and text.
import { execSync } from "node:child_process";
import axe from "axe-core";
import { expect } from "chai";
import { chromium } from "playwright-core";

/** It can resolve no name, and so reaches nothing but loopback. CHROMIUM names one that is not on PATH. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** A tab of a new profile. `complaints` collects uncaught errors and breaches of the content security policy. */
export async function openTab(browser, sundew) {
  const context = await browser.newContext({
    baseURL: `${sundew.url}/console/`,
    viewport: { width: 1366, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(45_000);
  const page = await context.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && complaints.push(line.text()));
  return { page, complaints };
}

/** Adds a user, and resolves with a sign-in link for them. */
export async function linkFor(sundew, role, more = {}) {
  const email = `${role}@example.test`;
  await sundew.api.data("POST", "/v1/users", { email, role, ...more });
  return (await sundew.cli(["users", "login-link", email, "--json"])).json.url;
}

export async function signedInTab(browser, sundew, role, more = {}) {
  const [tab, link] = await Promise.all([openTab(browser, sundew), linkFor(sundew, role, more)]);
  await tab.page.goto(link);
  await press(tab.page, "Sign in");
  await tab.page.getByRole("navigation", { name: "Main" }).waitFor();
  return tab;
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export const follow = (scope, name) => scope.getByRole("link", { name }).first().click();

/** Fills the open dialog by its labels, and submits it. */
export async function submit(page, button, fields = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog.getByLabel(label, { exact: true });
    await ((await field.evaluate((element) => element.tagName)) === "SELECT"
      ? field.selectOption(value)
      : field.fill(value));
  }
  await press(dialog, button);
}

/** Waits for the page with this heading, and for all its data. */
export async function settled(page, heading) {
  await page.getByRole("heading", { level: 1, name: heading }).waitFor();
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

/** Goes to a view as a link within the console does. */
export function visit(page, path) {
  return page.evaluate(
    `history.pushState(null, "", ${JSON.stringify(`/console${path}`)}); dispatchEvent(new Event("popstate"))`,
  );
}

export async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return {
    name: download.suggestedFilename(),
    bytes: Buffer.concat(await (await download.createReadStream()).toArray()),
  };
}

/** Fails on any violation that axe finds, of any impact. The frame with a sender's HTML is not ours to mend. */
export async function expectAccessible(page, rules = undefined) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const options = { iframes: false, resultTypes: ["violations"], runOnly: rules };
  const { violations } = await page.evaluate(`axe.run(${JSON.stringify(options)})`);
  const found = violations.map(({ id, nodes: [first] }) => `${id}: ${first.html} ${first.failureSummary}`);
  expect(found, page.url()).to.deep.equal([]);
}
