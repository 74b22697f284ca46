// Mail that tries to run a script, to call home and to disguise itself. "Home" is a loopback server of the test's own.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { until } from "../support/until.ts";
import { downloaded, follow, press, settled, signedInTab, submit, visit } from "./browser.ts";
import { needBrowser } from "./shared-browser.ts";

const TRAP = "trap@honey.test";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const RUN = "top.ran=1";

const hostileHtml = (home, image) => `
  <link rel="stylesheet" href="${home}/sheet"><link rel="preconnect" href="${home}">
  <link rel="dns-prefetch" href="//prefetch.sender.test"><link rel="prefetch" href="${home}/prefetch">
  <meta http-equiv="x-dns-prefetch-control" content="on"><base href="${home}/">
  <style>@import "${home}/import"; @font-face { font-family: f; src: url(${home}/font) }
    p { font-family: f; background: url(${home}/background); cursor: url(${home}/cursor), auto }</style>
  <script>${RUN}</script><script src="${home}/script"></script>
  <p id="styled" style="color: rgb(200, 0, 0)" onmouseover="${RUN}">Dear customer</p>
  <img src="${home}/pixel" srcset="${home}/srcset 2x" onerror="${RUN}"><img id="inline" src="${image}" onload="${RUN}">
  <table background="${home}/table"><tr><td>cell</td></tr></table>
  <a href="${home}/link" ping="${home}/ping">Click here</a> <a href="javascript:${RUN}">Or here</a>
  <form action="${home}/form"><input name="attributes" autofocus onfocus="${RUN}"><img name="childNodes" src="${home}/named">
    <button>Send</button><input type="image" src="${home}/input"></form>
  <iframe src="${home}/frame"></iframe><iframe srcdoc="<script>${RUN}</script>"></iframe>
  <object data="${home}/object"></object><embed src="${home}/embed">
  <video poster="${home}/poster" src="${home}/video"></video>
  <svg onload="${RUN}"><image href="${home}/svg"/><a href="${home}/svg-link"><text>svg</text></a></svg>
  <noscript><img src="${home}/noscript"></noscript>
  <div><template shadowrootmode="open"><link rel="preconnect" href="${home}"></template></div>
  <meta http-equiv="refresh" content="0; url=${home}/refresh">`;

describe("the console with hostile mail", () => {
  let browser, sundew, page, complaints, server, home, markup, email;
  const calls = [];

  async function expectInertPreview() {
    const frame = page.frameLocator("iframe");
    await frame.getByText("Dear customer").hover();
    await frame.getByText("Click here").click();
    await frame.getByText("Or here").click();
    expect(await frame.locator("#styled").evaluate((p) => getComputedStyle(p).color)).to.equal("rgb(200, 0, 0)");
    await until(() => frame.locator("#inline").evaluate((image) => image.naturalWidth === 1));
    expect(await frame.locator("body").locator("[href], [action], link, meta, form, button, iframe").count()).to.equal(
      0,
    );
    expect(page.frames().map((each) => new URL(each.url()).origin)).to.deep.equal([sundew.url, sundew.url]);
  }

  before(async function () {
    [browser, sundew] = await Promise.all([needBrowser(this), startSundew()]);
    server = createServer((request, response) => {
      calls.push(request.url);
      response.setHeader("Content-Type", "text/html");
      response.end(request.url === "/control" ? hostileHtml(home, "").replace(/<meta http-equiv="refresh".*/, "") : "");
    });
    // An early connection sends no request, and gives the trap away all the same.
    server.on("connection", () => calls.push("connection"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    home = `http://127.0.0.1:${server.address().port}`;

    markup = `<img src=${home}/text onerror=${RUN}>`;
    const encoded = (text) => `=?utf-8?B?${Buffer.from(text).toString("base64")}?=`;
    const raw = [
      `From: ${encoded(`${markup}\u2069\u202e`)} <sender@sender.test>`,
      `Subject: ${encoded(`${markup} \u2069\u202etxt.exe`)}`,
      `X-Note: </dd><script>${RUN}</script>`,
      'Content-Type: multipart/related; boundary="part"',
      "\r\n--part\r\nContent-Type: text/html\r\n",
      hostileHtml(home, "cid:logo").replaceAll("\n", "\r\n"),
      "--part\r\nContent-Type: image/png\r\nContent-ID: <logo>\r\nContent-Transfer-Encoding: base64\r\n",
      PIXEL,
      `--part\r\nContent-Type: text/html\r\nContent-Disposition: attachment; filename="${encoded(`<img src=x onerror=${RUN}>\u202efdp.html`)}"\r\n`,
      `<script>${RUN}</script>${markup}`,
      "--part--\r\n",
    ].join("\r\n");
    await sundew.addHoneypot(TRAP, {
      purpose: "leak-detection",
      description: markup,
      given_to: markup,
      tags: [markup],
    });
    await sundew.capture(TRAP, raw);
    email = await sundew.capture(TRAP, raw);
    ({ page, complaints } = await signedInTab(browser, sundew, "admin"));
  });
  afterEach(async () => {
    expect(await page.evaluate("window.ran")).to.equal(undefined);
    expect(calls).to.deep.equal([]);
  });
  after(async () => {
    await page?.context().close();
    server?.close().closeAllConnections();
    await sundew?.stop();
  });

  it("shows markup and reordering marks as text, on every page that has them", async () => {
    const views = {
      "/emails": "Emails",
      "/honeypots": "Honeypots",
      [`/honeypots/${email.honeypot_id}`]: TRAP,
      "/leaks": "Leaks",
      "/campaigns": "Campaigns",
      [`/campaigns/${email.campaign_id}`]: markup,
      "/": "Dashboard",
      [`/emails/${email.id}?tab=related`]: markup,
      "/audit-log": "Audit log",
      [`/emails/${email.id}?tab=attachments`]: markup,
    };
    for (const [path, heading] of Object.entries(views)) {
      await visit(page, path);
      await settled(page, heading);
      const shown = await page.locator("main").textContent();
      if (path !== "/audit-log") expect(shown, path).to.include(markup);
      expect(shown + (await page.title()), path).to.not.match(/[\u202e\u2069]/);
      expect(await page.locator("main img, main script").count(), path).to.equal(0);
    }
    await page.getByText(`<img src=x onerror=${RUN}>‹U+202E›fdp.html`, { exact: true }).first().waitFor();
    expect(complaints).to.deep.equal([]);
  });

  it("saves an attachment after a warning, and never opens it", async () => {
    await press(page.getByRole("row", { name: "fdp.html" }), "Download the file");
    const file = await downloaded(page, () => submit(page, "Download"));
    expect(file.name).to.match(/_fdp\.html$/);
    expect(file.bytes.toString()).to.include(markup);
  });

  it("has no link to the outside in any tab", async () => {
    const tabs = page.getByRole("navigation", { name: "Parts of the message" });
    for (const [tab, text] of [
      ["Text", "Dear customer"],
      ["Links", "hxxp"],
      ["Headers", "</dd>"],
      ["Raw", "cid:logo"],
    ]) {
      await follow(tabs, tab);
      await page.getByRole("region", { name: "Contents" }).getByText(text).first().waitFor();
      expect(await page.locator('a[href]:not([href^="/console"])').count()).to.equal(0);
    }
  });

  it("previews it with its styles and inline images, and with nothing live", async () => {
    await follow(page, "Preview");
    await expectInertPreview();
  });

  it("is as inert when the API hands it HTML that was never sanitised", async () => {
    const html = hostileHtml(home, `data:image/png;base64,${PIXEL}`);
    await page.route(`**/v1/emails/${email.id}`, (route) => route.fulfill({ json: { ...email, html } }));
    await page.reload();
    await expectInertPreview();
    // Only the policy stands between a style sheet and the network.
    await until(() => complaints.some((line) => line.includes(`${home}/background`)));
  });

  it("would notice: the same HTML, opened as a page, runs and calls home", async () => {
    const context = await browser.newContext();
    const unguarded = await context.newPage();
    await unguarded.goto(`${home}/control`);
    expect(await unguarded.evaluate("window.ran")).to.equal(1);
    await context.close();
    expect(calls.splice(0)).to.include.members(["connection", "/sheet", "/script", "/table", "/frame"]);
    await once(server.close(), "close");
    calls.length = 0;
  });
});
