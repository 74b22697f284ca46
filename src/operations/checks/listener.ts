// Whether the receiver takes mail, as another process can tell.
import { once } from "node:events";
import { connect } from "node:net";
import SMTPConnection from "nodemailer/lib/smtp-connection";
import { messageOf } from "../../config/failure.ts";
import { inNetworks } from "../../config/networks.ts";
import type { Settings } from "../../config/settings.ts";
import type { Listener } from "../running.ts";
import { failed, type Outcome, ok } from "./check.ts";

const PATIENCE_MS = 10_000;

export async function checkListener(listener: Listener | null, { smtp }: Settings): Promise<Outcome> {
  if (!listener)
    return failed("Sundew is not running on this data folder, so no mail is taken.", "Start it with `sundew serve`.");
  const host = ["::", "0.0.0.0"].includes(listener.host) ? "127.0.0.1" : listener.host;
  try {
    await converse(host, listener.port, smtp);
    return ok(`Port ${listener.port} greets senders and completes STARTTLS.`);
  } catch (error) {
    return failed(
      `Port ${listener.port} of ${host} does not complete a greeting and STARTTLS (${messageOf(error)}).`,
      "Check Sundew's log, and any firewall on this machine.",
    );
  }
}

async function converse(host: string, port: number, smtp: Settings["smtp"]): Promise<void> {
  const patience = PATIENCE_MS + (smtp.greeting_delay ?? 0);
  const socket = connect({ host, port });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(patience) });
    if (inNetworks(smtp.proxy_networks)(socket.localAddress ?? "")) socket.write("PROXY UNKNOWN\r\n");
    // The certificate has a check of its own.
    const tls = { requireTLS: true, tls: { rejectUnauthorized: false } };
    const client = new SMTPConnection({
      connection: socket,
      ...tls,
      greetingTimeout: patience,
      socketTimeout: patience,
    });
    await new Promise((resolve, reject) => client.on("error", reject).connect(() => resolve(null)));
    client.quit();
    await once(client, "end");
  } finally {
    socket.destroy();
  }
}
