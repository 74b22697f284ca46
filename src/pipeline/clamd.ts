// A client for clamd's INSTREAM command (clamd(8)). It never throws. `pending` means that a later scan may succeed.
import { connect, type NetConnectOpts } from "node:net";
import { addAbortSignal } from "node:stream";
import { codeOf, messageOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { type Antivirus, noAntivirus } from "../scoring/facts.ts";

const PING_TIMEOUT = 1000;
const MAX_REPLY = 1000;

/** The sockets whose clamd hangs, each with whether a ping is on its way there. Nothing waits on these. */
const hanging = new Map<string, { pinging: boolean }>();

function addressOf(socket: string): NetConnectOpts {
  if (socket.includes("/")) return { path: socket };
  const colon = socket.lastIndexOf(":");
  return { host: socket.slice(0, colon).replace(/^\[|\]$/g, ""), port: Number(socket.slice(colon + 1)) };
}

function converse(
  socket: string,
  request: readonly (string | Buffer)[],
  timeout: number,
  signal?: AbortSignal,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const connection = connect(addressOf(socket));
    const fail = (code: string, message: string) => connection.destroy(Object.assign(new Error(message), { code }));
    const timer = setTimeout(() => fail("ETIMEDOUT", `no answer within ${timeout / 1000} s`), timeout);
    let reply = "";
    connection.setEncoding("utf8");
    connection.on("data", (text: string) => {
      reply += text;
      if (!reply.includes("\0") && reply.length < MAX_REPLY) return;
      resolve(reply.slice(0, MAX_REPLY).replace(/\0.*/s, ""));
      connection.destroy();
    });
    connection.on("end", () => fail("ECONNRESET", "the connection was closed"));
    connection.on("error", reject);
    connection.on("close", () => clearTimeout(timer));
    if (signal) addAbortSignal(signal, connection);
    for (const piece of request) connection.write(piece);
  });
}

/** Whether clamd is there and answers. */
export async function pingClamd({ socket, timeout }: Settings["clamav"]): Promise<boolean> {
  if (socket === null) return false;
  const answers = (await converse(socket, ["zPING\0"], Math.min(timeout, PING_TIMEOUT)).catch(() => "")) === "PONG";
  if (answers) hanging.delete(socket);
  return answers;
}

function verdictOf(reply: string): Antivirus {
  if (reply === "stream: OK") return { status: "clean", detail: null };
  const signature = /^stream: (.+) FOUND$/.exec(reply)?.[1];
  // With AlertExceedsMax, clamd reports its own limits as if they were a virus.
  if (signature?.startsWith("Heuristics.Limits.Exceeded")) return { status: "failed", detail: signature };
  if (signature) return { status: "infected", detail: signature };
  if (reply.includes("size limit exceeded")) return tooLarge;
  return { status: reply.endsWith("ERROR") ? "failed" : "pending", detail: `clamd answered: ${reply}` };
}

const tooLarge: Antivirus = { status: "failed", detail: "The message is larger than clamd's StreamMaxLength." };

export async function scanWithClamd(
  settings: Settings["clamav"],
  raw: Buffer,
  signal?: AbortSignal,
): Promise<Antivirus> {
  const { socket, timeout } = settings;
  if (socket === null) return noAntivirus;
  const stalled = hanging.get(socket);
  if (stalled) {
    if (!stalled.pinging) {
      stalled.pinging = true;
      void pingClamd(settings).then(() => {
        stalled.pinging = false;
      });
    }
    return { status: "pending", detail: "clamd is not answering." };
  }
  const length = Buffer.alloc(4);
  length.writeUInt32BE(raw.length);
  try {
    return verdictOf(await converse(socket, ["zINSTREAM\0", length, raw, Buffer.alloc(4)], timeout, signal));
  } catch (error) {
    if (codeOf(error) === "ETIMEDOUT") {
      hanging.set(socket, { pinging: false });
      // One slow message must not hold up the others: the mark goes as soon as clamd answers a ping.
      void pingClamd(settings);
    }
    // clamd hangs up on a stream over its limit, and the failed write can overtake the reply that says so.
    const cutOff =
      ["EPIPE", "ECONNRESET"].includes(codeOf(error)) && (error as { syscall?: string }).syscall === "write";
    if (cutOff && (await pingClamd(settings))) return tooLarge;
    return { status: "pending", detail: `clamd did not scan the message: ${messageOf(error)}` };
  }
}
