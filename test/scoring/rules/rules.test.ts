import { readFileSync } from "node:fs";
import { expect } from "chai";
import { ruleReference } from "../../../scripts/model/rule-reference.ts";
import { packagePath } from "../../../src/config/package.ts";
import { rules } from "../../../src/scoring/rules/all.ts";
import { shippedWeights } from "../../../src/scoring/weights.ts";
import { link, type Mail, scored } from "../mail.ts";

const settings = { "scoring.protected_domains": ["trapworks.net"], "scoring.protected_names": ["Dana Whitlock"] };
const received = "Received: from a by b";
const paypal = "PayPal <service@paypal.com>";
const linked = (url: string, text?: string): Mail => ({ html: `<p>Have a look.</p>${link(url, text)}` });
const sender = (from: string): Mail => ({ from });
const auth = (authentication: Mail["authentication"], more: Mail = {}): Mail => ({ authentication, ...more });

/** The same words from a stranger's address and link, and from a firm's own. */
const lure = (text: string): [Mail, Mail] => [
  { from: "Support Team <info@tilebarn.com>", html: `${text} ${link("https://x1.pages.dev/a")}` },
  { from: "Tilebarn <info@tilebarn.com>", html: `${text} ${link("https://www.tilebarn.com/a")}` },
];

const prose =
  "Several unrelated sentences about gardening, bicycles, weather, holidays, cooking and neighbours follow here. ";
const threat = "I hacked your computer and recorded you. Pay, or the video goes to all your contacts.";
const charge = "Your Norton plan has been renewed for $399.99. To cancel this, call our helpline";

/** For each rule: a message where it fires, and a near miss. */
const cases: Record<string, [fires: Mail, quiet: Mail]> = {
  sender_brand_name: [sender("PayPal Support <a@tilebarn.com>"), sender("Chase Miller <chase@tilebarn.com>")],
  sender_unsigned_brand: [
    { from: paypal, headers: [received] },
    { from: paypal, headers: [received, "DKIM-Signature: v=1; d=paypal.com; s=a"] },
  ],
  sender_lookalike_domain: [sender("a@paypa1.com"), sender("a@paypal.de")],
  sender_mixed_script_domain: [sender("a@xn--pypal-4ve.com"), sender("a@xn--mnchen-3ya.de")],
  sender_protected_lookalike: [
    { from: "a@trapw0rks.net", settings },
    { from: "a@mail.trapworks.net", settings },
  ],
  sender_colleague_name: [
    { from: '"Whitlock, Dana" <dw441@gmail.com>', settings },
    { from: "Dana Whitlock <dana@trapworks.net>", settings },
  ],
  sender_poses_as_your_domain: [
    sender('"trapworks.net Admin" <a@tilebarn.com>'),
    sender('"trapworks.net Admin" <a@trapworks.net>'),
  ],
  sender_address_in_name: [
    sender('"boss@orchard.org" <a@tilebarn.com>'),
    sender('"a@tilebarn.com" <a@mail.tilebarn.com>'),
  ],
  sender_random_domain: [sender("a@xkqzvbtw.com"), sender("a@hgcbroadband.com")],
  sender_abused_suffix: [sender("a@tilebarn.cfd"), sender("a@tilebarn.coop")],
  sender_malformed: [sender("Bank <a@bank.notasuffix>"), sender("Ann <ann@sender.test>")],
  sender_diverted_reply: [{ headers: ["Reply-To: agent77@gmail.com"] }, { headers: ["Reply-To: desk@orchard.org"] }],
  sender_invented_reply: [
    { subject: "Re: our deal" },
    { subject: "Re: our deal", headers: ["In-Reply-To: <1@trapworks.net>"] },
  ],
  header_missing: [
    { envelope: {} },
    { envelope: {}, headers: ["Message-ID: <1@orchard.org>", "Date: 3 Mar 2026 10:00 +0000"] },
  ],
  header_duplicate: [{ headers: ["From: b@tilebarn.com"] }, { headers: [received, received] }],

  link_text_mismatch: [
    linked("https://tilebarn.com/x", "https://www.paypal.com/signin"),
    linked("https://u1.ct.sendgrid.net/ls/click?upn=1", "https://www.paypal.com/signin"),
  ],
  link_leaves_brand: [
    { from: paypal, ...linked("https://tilebarn.com/x") },
    { from: paypal, ...linked("https://www.paypal.com/x") },
  ],
  link_false_subdomain: [linked("https://orchard.co.jp.tilebarn.com/"), linked("https://jp.tilebarn.com/")],
  link_bait_domain: [linked("https://secure-tilebarn.com/"), linked("https://secure.tile-barn.com/")],
  link_open_redirect: [
    linked("https://www.google.com/url?q=https://tilebarn.com/x"),
    linked("https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Ftilebarn.com%2Fx"),
  ],
  link_shortener: [linked("https://bit.ly/abc"), linked("https://notbit.ly/abc")],
  link_free_hosting: [linked("https://x1.pages.dev/"), linked("https://pages.tilebarn.com/")],
  link_ipfs: [linked(`https://gateway.tilebarn.com/ipfs/${"b".repeat(50)}`), linked("https://tilebarn.com/ipfs/about")],
  link_numeric_host: [linked("http://0xcb007109/login"), linked("http://192.168.1.1/setup")],
  link_abused_suffix: [linked("https://tilebarn.top/"), linked("https://top.tilebarn.com/")],
  link_user_info: [linked("https://www.paypal.com@tilebarn.com/"), linked("https://tilebarn.com/@paypal.com")],
  link_recipient_address: [
    linked(`https://tilebarn.com/#${btoa("pat@trapworks.net")}`),
    linked("https://tilebarn.com/unsubscribe?e=pat@trapworks.net"),
  ],
  link_lookalike_domain: [linked("https://paypal-secure.com/"), linked("https://paypal-community.com/")],
  link_protected_lookalike: [
    { ...linked("https://trapworks-login.com/"), settings },
    { ...linked("https://www.trapworks.net/a/b"), settings },
  ],
  link_mixed_script_domain: [linked("https://аррӏе.com/"), linked("https://пример.рф/")],
  link_password_form: [
    { html: '<form action="https://tilebarn.com/p"><input type=PASSWORD></form>' },
    { html: '<form action="https://tilebarn.com/p"><input type=search></form>' },
  ],

  content_hidden_text: [
    { html: `Buy now<div style="display:none">${prose.repeat(6)}</div>` },
    { html: `${prose.repeat(6)}<div style="display:none">${prose.repeat(6)}</div>` },
  ],
  content_split_words: [
    { html: 'pass<i style="font-size:0">x</i>word '.repeat(5) },
    { html: "pass<b>word</b> <!-- x --> ".repeat(5) },
  ],
  content_invisible_characters: [{ subject: "Pa\u200bss\u200bword" }, { text: `Preview${" \u200c".repeat(40)} text` }],
  content_mixed_script: [{ text: "Your p\u0430ssword" }, { text: "Привет, the delay is 40 μsec" }],
  content_styled_letters: [{ subject: "𝗙𝗿𝗲𝗲 gift" }, { subject: "Let 𝑥 be a gift 🎁" }],
  content_image_only: [
    { html: link("https://tilebarn.com/", '<img src="cid:a">') },
    { html: prose.repeat(2) + link("https://tilebarn.com/", '<img src="cid:a">') },
  ],
  content_gtube: [
    { text: "XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X" },
    { text: "Try the GTUBE string." },
  ],

  lure_credentials: lure("Your account will be suspended. Verify your account within 24 hours."),
  lure_parcel: lure("Ihr Paket konnte nicht zugestellt werden. Bitte zahlen Sie umgehend die Zollgebühren."),
  lure_invoice: lure("Prezado cliente, sua fatura em atraso segue em anexo."),
  lure_storage: lure("ストレージの容量が不足しています。至急ご確認ください。"),
  lure_document: lure("Accounts shared a document with you. Click here to review and sign."),
  lure_wallet: lure("Connect your wallet to join the airdrop."),
  lure_prize: lure("Félicitations, vous avez gagné !"),
  lure_callback: [
    { from: "Billing <kx81@gmail.com>", text: `${charge} +1 (808) 555-0142.` },
    { from: "Norton <noreply@norton.com>", text: `${charge} +1 (808) 555-0142.` },
  ],
  lure_advance_fee: [
    { text: "Dear friend, my late client left 9 million dollars and no next of kin. You can be the beneficiary." },
    { text: "The solicitor says that the inheritance will be settled in May." },
  ],
  lure_extortion: [{ text: `${threat} bc1q${"a2".repeat(19)}` }, { text: `I got a scam that said: ${threat}` }],

  auth_spf_fail: [auth({ spf: "fail" }), auth({ spf: "unknown" })],
  auth_spf_softfail: [auth({ spf: "softfail" }), auth({ spf: "neutral" })],
  auth_dkim_fail: [auth({ dkim: "fail" }), { headers: ["Authentication-Results: mx; dkim=fail"] }],
  auth_dmarc_fail: [auth({ dmarc: "fail", dmarcPolicy: "none" }), auth({ dmarc: "unknown", dmarcPolicy: "none" })],
  auth_dmarc_reject: [auth({ dmarc: "fail", dmarcPolicy: "reject" }), auth({ dmarc: "pass", dmarcPolicy: "reject" })],
  auth_forged_sender: [
    auth({ dmarc: "fail" }, { from: paypal }),
    auth({ dmarc: "unknown", spf: "fail" }, { from: paypal }),
  ],
  auth_none: [auth({ spf: "none", dkim: "none" }), auth({ spf: "none", dkim: "pass" })],
  smtp_bad_helo: [{ envelope: { helo: "WIN-PC" } }, { envelope: { helo: "[203.0.113.9]" } }],
  smtp_forged_helo: [
    auth({ reverseDns: { status: "none", name: null } }, { envelope: { helo: "mx.paypal.com" } }),
    auth({ reverseDns: { status: "confirmed", name: "mx1.paypal.com" } }, { envelope: { helo: "mx.paypal.com" } }),
  ],
  smtp_no_reverse_dns: [
    auth({ reverseDns: { status: "none", name: null } }),
    auth({ reverseDns: { status: "none", name: null } }, { envelope: { ip: "10.0.0.4" } }),
  ],
  smtp_dynamic_address: [
    auth({ reverseDns: { status: "confirmed", name: "dsl-113-9.isp.example" } }),
    auth({ reverseDns: { status: "confirmed", name: "mail-113-9.liverpool.example" } }),
  ],
  smtp_protocol_abuse: [{ envelope: { oddities: ["early_talker"] } }, { envelope: { oddities: ["repeated_helo"] } }],
};

describe("rules", () => {
  for (const [code, [fires, quiet]] of Object.entries(cases)) {
    it(`${code} fires with evidence, and stays quiet on a near miss`, async () => {
      const finding = (await scored(fires)).findings.find((each) => each.code === code);
      expect(finding?.evidence).to.be.a("string").and.not.equal("");
      expect((await scored(quiet)).codes).not.to.include(code);
    });
  }

  it("all have cases here, but for the file rules, which have their own", () => {
    expect(Object.keys(cases)).to.have.members(
      rules.map(({ code }) => code).filter((code) => !code.startsWith("file_")),
    );
  });

  it("each have a code of their own and a weight", () => {
    expect(rules.map(({ code }) => code)).to.have.members(Object.keys(shippedWeights));
  });

  it("are all in docs/rules.md, which is current", () => {
    const reference = readFileSync(packagePath("docs/rules.md"), "utf8");
    expect(reference, "run scripts/model/rule-reference.ts").to.equal(ruleReference());
    for (const { code } of rules) expect(reference).to.include(`\`${code}\``);
  });

  for (const name of [
    "P a y P a l",
    "PayPalSupport",
    "C0STC0 Rewards",
    "WaImart",
    "𝗡𝗲𝘁𝗳𝗹𝗶𝘅",
    "Аmazon",
    "三井住友カード",
  ]) {
    it(`see the brand in the name ${name}`, async () => {
      expect((await scored(sender(`"${name}" <a@tilebarn.com>`))).codes).to.include("sender_brand_name");
    });
  }
});
