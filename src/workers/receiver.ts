// The thread that speaks SMTP. It reads honeypots on a connection of its own, and hands each message to the writer.
import { hostname as machineName } from "node:os";
import { type MessagePort, parentPort } from "node:worker_threads";
import type { Restrictions } from "../appliance/admission.ts";
import { link } from "../appliance/link.ts";
import type { MainSide, ReceiverSide } from "../appliance/smtp-thread.ts";
import { createLog } from "../config/log.ts";
import { matchRecipient } from "../honeypots/match.ts";
import { createTurns } from "../pipeline/turns.ts";
import { ensureCertificate } from "../smtp/certificate.ts";
import type { ReceiverHooks } from "../smtp/hooks.ts";
import { type Receiver, startReceiver } from "../smtp/receiver.ts";
import { type Connection, connectReadOnly } from "../store/connection.ts";
import { databasePath } from "../store/open.ts";
import { packMessage } from "../store/packing.ts";

let receiver: Receiver | undefined;
let database: Connection | undefined;
let diskFull = false;
let busyNetworks = new Set<string>();

const side: ReceiverSide = {
  async listen(settings) {
    const hostname = settings.smtp.hostname ?? machineName();
    const tls = await ensureCertificate(settings, hostname);
    database = connectReadOnly(databasePath(settings.data_dir), 50);
    const log = createLog(settings.log.level);
    receiver = await startReceiver({ settings: settings.smtp, hostname, tls, log, hooks: hooksOn(database) });
    return { host: receiver.host, port: receiver.port, hostname, certFile: tls.certFile };
  },
  restrict(restrictions: Restrictions) {
    diskFull = restrictions.diskFull;
    busyNetworks = new Set(restrictions.busyNetworks);
  },
  stats: () => receiver?.stats(),
  async stop(graceMs) {
    await receiver?.stop(graceMs);
    database?.sqlite.close();
  },
};
const main = link<MainSide>(parentPort as MessagePort, side);

function hooksOn(reader: Connection): ReceiverHooks {
  const inTurn = createTurns();
  return {
    admit(network) {
      if (diskFull) return { kind: "no_space", reason: "less than storage.min_free is free" };
      if (busyNetworks.has(network)) return { kind: "busy", reason: "too much of its mail waits for analysis" };
      return { kind: "accept" };
    },
    match(recipient, ip) {
      const match = matchRecipient(reader, recipient);
      if (match.kind === "foreign") return { kind: "relay" };
      if (match.kind === "postmaster") {
        return main("postmaster", match.domain).then((honeypot) => ({ kind: "accept", honeypot }));
      }
      if (match.kind === "unknown") {
        main("unknownRecipient", { recipient, ip }).catch(() => {});
        return { kind: "unknown", reason: "no honeypot has this address" };
      }
      if (match.status === "inactive") return { kind: "unknown", reason: "the honeypot is inactive" };
      if (match.status === "suspended") return { kind: "defer", reason: "the honeypot is suspended" };
      return { kind: "accept", honeypot: match.id };
    },
    deliver: ({ raw, ...rest }) =>
      inTurn(raw.length, async () => main("accept", { ...rest, ...(await packMessage(raw)) })),
  };
}
