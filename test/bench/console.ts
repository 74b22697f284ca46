// How long each page takes from a reload until all its data is on the screen.

import { launchChromium, signedInTab } from "../console/browser.ts";
import { withCopyOf } from "./database.ts";
import { median, printTable, repeat } from "./report.ts";

/** Runs in the page. The clock starts at navigation, so it takes in the sign-in's renewal. */
const WATCH = `window.shown = new Promise((resolve) => {
  const check = () =>
    document.querySelector("h1") && !document.querySelector("[aria-busy=true]")
      ? requestAnimationFrame(() => resolve(performance.now()))
      : requestAnimationFrame(check);
  check();
})`;

async function viewsOf({ api }) {
  const first = async (list) => (await api.data("GET", `/v1/${list}&limit=1`))[0];
  const largest = "sort=email_count:desc";
  const [email, honeypot] = [await first("emails?sort=id:desc"), await first("honeypots?sort=id")];
  return {
    Dashboard: "",
    "Dashboard, 365 days": "?period=365d",
    Emails: "emails",
    "Emails, threats of 30 days": "emails?threat_score=gte:50&date_range=30d",
    "Emails, a search": "emails?q=account",
    "One email": `emails/${email.id}`,
    "Its related mail": `emails/${email.id}?tab=related`,
    Honeypots: "honeypots",
    "The busiest honeypot": `honeypots/${honeypot.id}`,
    Campaigns: "campaigns",
    "The largest campaign": `campaigns/${(await first(`campaigns?${largest}`)).id}`,
    Leaks: "leaks",
    "The largest leak": `leaks/${(await first(`leaks?${largest}`)).id}`,
    Indicators: "indicators",
    "The commonest indicator": `indicators/find?value=${encodeURIComponent((await first(`indicators?${largest}`)).value)}`,
    Feeds: "feeds",
    "Audit log": "audit-log",
    Status: "status",
  };
}

export async function consolePages(context) {
  const size = Math.max(...context.sizes);
  const browser = await launchChromium();
  const rows = await withCopyOf(size, context, {}, async (sundew) => {
    const { page } = await signedInTab(browser, sundew, "admin");
    await page.addInitScript(WATCH);
    const rows = [];
    for (const [name, path] of Object.entries(await viewsOf(sundew))) {
      const times = await repeat(context.runs, async () => {
        await page.goto(path);
        const milliseconds = await page.evaluate("shown");
        const problems = await page.getByRole("alert").allInnerTexts();
        if (problems.length > 0) throw new Error(`${name}: ${problems}`);
        return milliseconds;
      });
      rows.push([name, times[0], median(times)]);
    }
    return rows;
  }).finally(() => browser.close());
  printTable(`The console with ${size.toLocaleString("en")} emails, in ms`, ["Page", "First load", "Median"], rows);
}
