// Full-text search of the same 100,000 messages in Sundew and in Mailpit. Both stores are kept in the work folder.
import { statSync } from "node:fs";
import { join } from "node:path";
import { startSundew } from "../support/appliance.ts";
import { ingest, sendLoad, stuffed, TRAP } from "./load.ts";
import { ports, withPeer } from "./peers.ts";
import { figure, median, printTable, repeat, timed } from "./report.ts";
import { filledOnce } from "./work.ts";

const COUNT = 100_000;
const QUERIES = ["unsubscribe", "invoice", "bitcoin wallet", '"verify your account"', "kubernetes", "zyxwvu"];

const timeEach = (search) =>
  repeat(QUERIES.length, async (at) =>
    median(await repeat(5, () => timed(() => search(encodeURIComponent(QUERIES[at]))))),
  );

export async function fullText(context) {
  const { corpus, peers, work } = context;
  const load = { messages: corpus.modern.map(stuffed), count: COUNT, connections: 8, perConnection: 100 };
  const withMailpit = (folder, use) => withPeer(context, "mailpit", use, folder);
  const mailpitDir =
    peers &&
    (await filledOnce(join(work, "mailpit"), (folder) =>
      // Mailpit refuses the few messages whose headers it can't parse.
      withMailpit(folder, () => sendLoad({ port: ports.mailpit, ...load, mayRefuse: true })),
    ));
  const dataDir = await filledOnce(join(work, "search"), async (folder) => {
    const sundew = await startSundew({ dataDir: folder });
    await sundew.addHoneypot(TRAP);
    await ingest(sundew, load);
    await sundew.stop();
  });

  const sundew = await startSundew({ dataDir });
  const headers = { authorization: `Bearer ${sundew.key}` };
  const get = async (url) => {
    const response = await fetch(url, { headers });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    await response.arrayBuffer();
  };
  const own = await timeEach((query) => get(`${sundew.url}/v1/emails?q=${query}&sort=id:desc`));
  await sundew.stop();
  const peer =
    peers &&
    (await withMailpit(mailpitDir, () =>
      timeEach((query) => get(`http://127.0.0.1:${ports.mailpitHttp}/api/v1/search?limit=25&query=${query}`)),
    ));

  const rows = QUERIES.map((query, at) => [
    `\`${query}\``,
    own[at],
    peer?.[at],
    peer && `${figure(peer[at] / own[at])}×`,
  ]);
  const megabytes = (path) => statSync(path).size / 2 ** 20;
  rows.push([
    "Database (MB)",
    megabytes(join(dataDir, "sundew.db")),
    peer && megabytes(join(mailpitDir, "mailpit.db")),
    "",
  ]);
  printTable("Searching 100,000 emails, in ms", ["Query", "Sundew", "Mailpit", "Ratio"], rows);
}
