// The SMTP client that loads Sundew and its peers alike. It shares their cores, so it does as little as it can.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext, connect as secure } from "node:tls";

export const TRAP = "trap@honey.test";

// The default key exchange follows the machine's OpenSSL settings, and P-384 costs each side several times as much.
const secureContext = createSecureContext({ ecdhCurve: "X25519" });

export function withCrlf(raw) {
  return Buffer.from(
    `${raw
      .toString("latin1")
      .replace(/\r*\n|\r/g, "\r\n")
      .trimEnd()}\r\n`,
    "latin1",
  );
}

/** A message as it goes over the wire, with its final dot. */
export function stuffed(raw) {
  return Buffer.from(`${withCrlf(raw).toString("latin1").replaceAll("\n.", "\n..")}.\r\n`, "latin1");
}

function talker(socket) {
  let heard = "";
  let waiter;
  socket.on("data", (chunk) => {
    heard += chunk.toString("latin1");
    const last = /(?:^|\n)(\d{3} .*)\r\n$/.exec(heard);
    if (!last) return;
    heard = "";
    waiter(last[1]);
  });
  socket.on("error", () => {}).on("close", () => waiter("closed"));
  return async (code, ...chunks) => {
    const reply = new Promise((resolve) => {
      waiter = resolve;
    });
    socket.cork();
    for (const chunk of chunks) socket.write(chunk);
    socket.uncork();
    if (!(await reply).startsWith(code)) throw new Error(`Expected ${code}, and got: ${await reply}`);
    return reply;
  };
}

async function open(port, tls) {
  let socket = connect({ host: "127.0.0.1", port, noDelay: true });
  let say = talker(socket);
  await say("220");
  await say("250", "EHLO load.test\r\n");
  if (tls) {
    await say("220", "STARTTLS\r\n");
    socket = secure({ socket, secureContext, rejectUnauthorized: false });
    await once(socket, "secureConnect");
    say = talker(socket);
    await say("250", "EHLO load.test\r\n");
  }
  return { socket, say };
}

/**
 * Sends `count` of the stuffed `messages`, each made unique by a header. A refusal is an error unless `mayRefuse`. With `perSecond` they
 * are paced. Resolves with the time from each final dot to its 250.
 */
export async function sendLoad({
  port,
  messages,
  count,
  connections = 32,
  perConnection = 1,
  tls = false,
  perSecond = 0,
  mayRefuse = false,
}) {
  const started = performance.now();
  const latencies = [];
  let next = 0;
  async function sender() {
    let client;
    for (let sent = 1, index = next++; index < count; sent++, index = next++) {
      if (perSecond) await sleep(Math.max(0, started + (index * 1000) / perSecond - performance.now()));
      client ??= await open(port, tls);
      await client.say("250", "MAIL FROM:<sender@load.test>\r\n");
      await client.say("250", `RCPT TO:<${TRAP}>\r\n`);
      await client.say("354", "DATA\r\n");
      const before = performance.now();
      const reply = await client.say(
        mayRefuse ? "" : "250",
        `X-Load-Id: ${started}-${index}\r\n`,
        messages[index % messages.length],
      );
      latencies.push(performance.now() - before);
      if (sent % perConnection !== 0 && reply.startsWith("250")) continue;
      client.socket.end("QUIT\r\n");
      client = undefined;
    }
    client?.socket.end("QUIT\r\n");
  }
  await Promise.all(Array.from({ length: connections }, sender));
  return latencies;
}

/** Sends a load to a running Sundew, and resolves with messages a second: accepted, and searchable. */
export async function ingest(sundew, load) {
  const [newest] = await sundew.api.data("GET", "/v1/emails?sort=id:desc&limit=1&fields=id");
  const arrived = `/v1/emails?limit=1&fields=id${newest ? `&id=gt:${newest.id}` : ""}`;
  const started = performance.now();
  const perSecond = () => (load.count * 1000) / (performance.now() - started);
  await sendLoad({ port: sundew.smtpPort, ...load });
  const accepted = perSecond();
  // Asking takes CPU from Sundew, so it is asked often only near the end.
  for (let left = load.count; left > 0; ) {
    left = load.count - (await sundew.api.get(arrived)).body.pagination.total;
    if (left > 0) await sleep(Math.max(20, left / 2));
  }
  return { accepted, searchable: perSecond() };
}
