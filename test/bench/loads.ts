// Other mail and other senders than the corpus at one message a connection.
import { startDnsStub } from "../support/dns-stub.ts";
import { contest } from "./contest.ts";
import { stuffed } from "./load.ts";
import { largeMail, mailWithAttachments, signedMail } from "./mail.ts";
import { withPeer } from "./peers.ts";
import { medianOf, printTable, progress, repeat } from "./report.ts";

export async function otherLoads(context) {
  const { corpus, peers, runs } = context;
  const modern = corpus.modern.slice(0, 3000);
  const usual = { messages: modern.map(stuffed), count: modern.length };
  const { signed, zone } = await signedMail(modern);
  const dns = await startDnsStub(zone);
  const withDns = { "dns.enabled": true, "dns.servers": [dns.server], "dns.judge_private_sources": true };
  // The peer has neither TLS nor DNS, so it sits out the last three.
  const loads = [
    { name: "100 messages a connection", load: { ...usual, perConnection: 100 }, theirs: [4, 8, 32] },
    { name: "One connection at a time", load: { ...usual, count: 1000 }, ours: [1], theirs: [1] },
    {
      name: "With PDFs, pictures and archives",
      load: { messages: (await mailWithAttachments(60)).map(stuffed), count: 1200 },
      theirs: [4, 8, 32],
    },
    { name: "25 MB messages", load: { messages: [stuffed(largeMail())], count: 12 }, ours: [2, 4], theirs: [2, 4] },
    { name: "STARTTLS, one message a connection", load: { ...usual, tls: true } },
    { name: "STARTTLS, 100 messages a connection", load: { ...usual, tls: true, perConnection: 100 } },
    { name: "DKIM-signed, with a stub DNS", load: { ...usual, messages: signed.map(stuffed) }, settings: withDns },
  ];
  const rows = await withPeer(context, "postfix+rspamd", () =>
    repeat(loads.length, async (at) => {
      const { name, theirs, ...rest } = loads[at];
      progress(name);
      const { cells, rounds, peak } = await contest({ ours: [32, 96], ...rest, theirs: peers && theirs, runs });
      return [name, ...cells("running"), medianOf(rounds, "fresh"), peak];
    }),
  );
  await dns.close();
  printTable(
    "Other loads, until searchable",
    ["Messages a second, at so many connections", "Sundew", "Postfix with Rspamd", "Ratio", "Just started", "Peak MB"],
    rows,
  );
}
