import { hash, randomBytes } from "node:crypto";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "chai";
import { startSundew } from "../support/appliance.ts";
import { mailWithFiles, plainMail } from "../support/mail.ts";

describe("the email endpoints", () => {
  let sundew;
  let api;
  const capture = (raw) => sundew.capture("trap@honey.test", raw);
  before(async () => {
    sundew = await startSundew();
    ({ api } = sundew);
    await sundew.addHoneypot("trap@honey.test");
    await sundew.addHoneypot("other@honey.test");
  });
  after(() => sundew.stop());

  it("gives an email's identity, analysis, source and body", async () => {
    const raw = plainMail({ Cc: "c@example.test", "Reply-To": "r@example.test", "Message-ID": "<1@example.test>" });
    const email = await sundew.capture("Trap+x@honey.test", raw, { from: "bounce@example.test" });
    expect(email).to.deep.include({
      recipients: ["Trap+x@honey.test"],
      size: raw.length,
      subject: "Lunch",
      from: "sender@example.test",
      from_name: "Sender",
      to: ["trap@honey.test"],
      cc: ["c@example.test"],
      reply_to: ["r@example.test"],
      message_id: "<1@example.test>",
      sent_at: "2026-01-01T10:00:00.000Z",
      analysis: "complete",
      envelope_from: "bounce@example.test",
      source_ip: "127.0.0.1",
      tls: false,
      authentication: { spf: "unknown", dkim: "unknown", dmarc: "unknown" },
      html: null,
    });
    expect(email.text.trim()).to.equal("Lunch is at noon tomorrow.");
    expect(email.headers).to.deep.include({ name: "Subject", value: "Lunch" });
    const [listed] = await api.data("GET", `/v1/emails?id=${email.id}`);
    expect(listed).to.not.have.any.keys("text", "html", "headers", "findings", "links", "attachments");
  });

  it("lists attachments, and downloads each as bytes that no browser opens", async () => {
    const content = randomBytes(300_000);
    const files = [
      { filename: "notes.txt", content: "notes", type: "text/plain" },
      { filename: "../../up\u202e.html", content, type: "text/html" },
    ];
    const { id } = await capture(mailWithFiles(files));
    const [, second] = await api.data("GET", `/v1/emails/${id}/attachments`);
    const { data, pagination } = (await api.get(`/v1/emails/${id}/attachments?page=2&limit=1`)).body;
    expect(data).to.eql([second]);
    expect(pagination).to.include({ total: 2, total_pages: 2, has_next: false, has_prev: true });
    expect(second).to.include({ content_type: "text/html", size: content.length, sha256: hash("sha256", content) });

    const { bytes, headers } = await api.get(`/v1/emails/${id}/attachments/${second.attachment_id}`);
    expect(bytes.equals(content)).to.equal(true);
    expect(headers.get("content-type")).to.equal("application/octet-stream");
    expect(headers.get("x-content-type-options")).to.equal("nosniff");
    expect(headers.get("content-disposition")).to.match(/^attachment; filename="?[\w.]+\.html"?$/);
    expect((await api.get(`/v1/emails/${id}/attachments/att_0000000003`)).status).to.equal(404);
    expect((await api.data("GET", `/v1/emails?attachment_sha256=${second.sha256}`))[0].id).to.equal(id);
  });

  it("searches subjects, senders and text, in any script", async () => {
    const a = await capture(plainMail({ Subject: "Überweisung fällig", body: "The quick brown fox." }));
    const b = await capture(
      plainMail({ From: "desk@zebra.test", body: "A brown quick dog. アカウントを確認してください" }),
    );
    for (const [q, expected] of [
      ["uberweisung", [a]],
      ["QUICK brown", [a, b]],
      ['"quick brown"', [a]],
      ["brown -fox", [b]],
      ["desk@zebra.test", [b]],
      ["zeb*", [b]],
      ["確認", [b]],
      ["認確", []],
      ['fox OR "dog', []],
    ]) {
      const found = await api.data("GET", `/v1/emails?${new URLSearchParams({ q, fields: "id" })}`);
      expect(found, q).to.eql(expected.map(({ id }) => ({ id })));
    }
  });

  it("removes a message with its last email, and never uses an id again", async () => {
    await sundew.capture(
      ["trap@honey.test", "other@honey.test"],
      mailWithFiles([{ filename: "a", content: "a" }], { Subject: "Doomed" }),
    );
    const [first, second] = await api.data("GET", "/v1/emails?q=doomed");
    const sqlite = new Database(join(sundew.dataDir, "sundew.db"), { readonly: true });
    const traces = (id) =>
      ["messages", "raw_messages", "analyses", "message_text"].filter((table) =>
        sqlite.prepare(`select 1 from ${table} where rowid = ?`).get(id),
      );
    const messageId = sqlite.prepare("select max(id) from messages").pluck().get();

    await api.data("DELETE", `/v1/emails/${first.id}`);
    expect((await api.get(`/v1/emails/${first.id}`)).status).to.equal(404);
    expect((await api.data("GET", `/v1/emails/${second.id}`)).attachments).to.have.length(1);
    expect(traces(messageId)).to.have.length(4);

    const partly = await api.call("DELETE", "/v1/emails/bulk", { ids: [second.id, first.id] });
    expect([partly.status, partly.body.error.details.index]).to.eql([404, 1]);
    await api.data("DELETE", "/v1/emails/bulk", { ids: [second.id] });
    expect(traces(messageId)).to.eql([]);
    sqlite.close();
    expect((await capture(plainMail())).id > second.id).to.equal(true);
  });
});
