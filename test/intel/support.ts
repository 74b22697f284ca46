// Calls the feature's routes on a real store without a server, and fills it with mail of chosen properties.
import { hash } from "node:crypto";
import { cliCaller } from "../../src/access/permissions.ts";
import { intelFeature } from "../../src/intel/feature.ts";
import { fingerprintOf } from "../../src/message/fingerprint.ts";
import { resolveLinks } from "../../src/message/links.ts";
import { unknownAuthentication } from "../../src/scoring/facts.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";

export const linksTo = (urls) => resolveLinks(urls.map((url) => ({ url, text: "", source: "html" })));

export function fileOf(content, more = {}) {
  const sha256 = hash("sha256", content);
  return {
    filename: "a.zip",
    contentType: "application/zip",
    detectedType: null,
    size: 4000,
    sha256,
    inline: false,
    ...more,
  };
}

export const fingerprint = ({ subject = "", text = "", links = [], files = [] }) =>
  fingerprintOf({ subject, text, headers: [], links: linksTo(links), attachments: files });

export const aligned = (domain) => ({ spf: "pass", dkim: "none", dmarc: "pass", spfDomain: domain, aligned: true });
export const forged = (domain) => ({
  spf: "fail",
  dkim: "none",
  dmarc: "fail",
  spfDomain: domain,
  dmarcPolicy: "reject",
});
export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

let serial = 0;

/** Each is a distinct, confident phishing message unless it says otherwise. With `text`, it can join a campaign. */
function itemOf({ text, links = [], files = [], auth, ip, bounce = false, messageId, replyTo = [], ...rest }) {
  return {
    scores: { phishing: 95 },
    ...rest,
    envelope: { ...(ip && { ip }), ...rest.envelope },
    details: { links: linksTo(links), bounce, authentication: { ...unknownAuthentication, ...auth } },
    analysis: {
      attachments: files,
      replyTo,
      messageId: messageId === undefined ? `<${serial++}@sender.test>` : messageId,
      fingerprint: text ? fingerprint({ subject: rest.subject, text, links, files }) : null,
    },
  };
}

/** With a syslog target and no server to send to it, every event stays in the database. */
export function reopenIntel(settings = {}) {
  const core = openTestCore({ "syslog.url": "udp://127.0.0.1:1", ...settings });
  const feature = intelFeature({ ...core, log: console, publicUrl: () => "http://sundew.test" });
  async function call(id, { query = {}, body = undefined, headers = {}, ...params } = {}) {
    const route = feature.routes.find((each) => each.id === id);
    const answer = await route.run({
      params,
      query: new URLSearchParams(query),
      body,
      caller: cliCaller,
      headers,
      setHeader() {},
    });
    return answer.kind === "file" ? answer.content.toString() : answer.data;
  }
  const emails = () => core.store.all(db.selectFrom("emails").selectAll().orderBy("id"));
  const list = async (name) => (await call(`getFeed${name}Txt`)).split("\n").slice(0, -1);
  return {
    ...core,
    feature,
    call,
    emails,
    receive: (items, cause = "capture") => recordEmails(core, items.map(itemOf), cause),
    remove: (ids, cause = "delete") => core.store.write((tx) => core.ledger.remove(tx, ids, cause)),
    relabel(id, label) {
      const { message_id } = emails().find((each) => each.id === id);
      const change = { messageId: message_id, labels: new Map([[id, label]]) };
      return core.store.write((tx) => core.ledger.revise(tx, [change], "relabel"));
    },
    patterns: (kind) =>
      core.store
        .all(db.selectFrom("events").select("data").where("type", "=", "pattern.detected"))
        .map((row) => JSON.parse(row.data))
        .filter((data) => data.kind === kind),
    feeds: async () => ({
      ips: await list("Ips"),
      domains: await list("Domains"),
      urls: await list("Urls"),
      hashes: await list("Hashes"),
    }),
  };
}

/** A new store whose honeypot 1 is trap@honey.test. */
export async function openIntel(settings = {}) {
  const intel = reopenIntel(settings);
  await addHoneypot(intel, "trap@honey.test");
  return intel;
}

export async function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );
}

export const lures = {
  parcel:
    "We tried to deliver your parcel this morning but nobody was at home to sign for it. It is now held at our depot and will be returned to the sender in three days. To arrange a new delivery, please confirm your address and pay the small fee on the page below.",
  mailbox:
    "The storage of your mailbox is almost full and you will soon be unable to receive any new messages. Our system can raise the limit at no cost if you sign in before the end of the day. Accounts that are not confirmed will be closed by the administrator.",
  estate:
    "I am the lawyer of a late client who shares your surname and who left a large sum in a bank of my country. As no relative has come forward, I ask for your consent to present you as the heir. We will divide the money in equal parts when it is released.",
  loan: "Our company offers loans to people and firms at a rate of two percent for any purpose. There is no credit check and the funds can be in your account by tomorrow. Reply with the amount that you need and the time in which you wish to repay it.",
};
