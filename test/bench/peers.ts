// Starts a peer through the script that --peers names: `SCRIPT start FOLDER NAME` and `SCRIPT stop FOLDER`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const ports = { postfix: 2601, mailpit: 2602, mailpitHttp: 8602, rspamdScan: 11333, rspamdLearn: 11334 };

/** With no script, the work runs alone. With `kept`, the peer's data stays in that folder for the next run. */
export async function withPeer({ peers: script, corpus }, name, work, kept = undefined) {
  if (!script) return work();
  const folder = kept ?? mkdtempSync(join(tmpdir(), "sundew-peer-"));
  try {
    execFileSync("bash", [script, "start", folder, name], { stdio: "ignore" });
    if (name.includes("rspamd")) await teachRspamd(corpus);
    return await work(folder);
  } finally {
    execFileSync("bash", [script, "stop", folder], { stdio: "ignore" });
    // The script signals its servers, and does not wait for them to let go of their ports.
    await sleep(2000);
    if (!kept) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Posts each body to Rspamd, so many at a time. */
export async function postAll(url, bodies, connections) {
  const rest = bodies.values();
  const { port, pathname } = new URL(url);
  // Over a bare socket, since Rspamd sends a body with its 204, which Node's HTTP client refuses.
  async function post(body) {
    const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
    socket.write(
      Buffer.concat([Buffer.from(`POST ${pathname} HTTP/1.0\r\nContent-Length: ${body.length}\r\n\r\n`), body]),
    );
    return Number((await text(socket)).slice(9, 12));
  }
  const statuses = [];
  await Promise.all(
    Array.from({ length: connections }, async () => {
      for (const body of rest) statuses.push(await post(body));
    }),
  );
  return statuses;
}

/** Rspamd uses its Bayes classifier only once it has learned 200 messages of each kind. */
async function teachRspamd({ wanted, unwanted }) {
  for (const [path, messages] of Object.entries({ learnham: wanted, learnspam: unwanted })) {
    const statuses = await postAll(`http://127.0.0.1:${ports.rspamdLearn}/${path}`, messages, 2);
    const learned = statuses.filter((status) => status === 200).length;
    if (learned < 200) throw new Error(`Rspamd took only ${learned} messages at /${path}.`);
  }
}
