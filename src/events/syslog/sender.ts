// Streams the queue to the syslog server, in order. A write to a connection that has just died succeeds all the same,
// so a message leaves the queue only once its connection has outlived it by a second. After a break, the rest is sent again.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { describe } from "../../outbound/http.ts";
import { connectSyslog, type SyslogConnection, syslogTlsContext } from "../../outbound/syslog.ts";
import { inSlices } from "../../store/slices.ts";
import type { Store } from "../../store/store.ts";
import { outboxSignal } from "../outbox.ts";
import { dequeueSyslog } from "../upkeep.ts";
import { syslogFormatter } from "./message.ts";
import { type Position, readAfter, storeAuditPosition, storedPosition } from "./queue.ts";

interface Needs {
  readonly store: Store;
  readonly settings: Settings;
  readonly log: Log;
}

const SETTLED_MS = 1000;
const POLL_MS = 500;
const MAX_GAP_MS = 30_000;
const STOP_GRACE_MS = 1000;

/** Returns the function that stops it. */
export function startSyslog({ store, settings, log }: Needs): () => Promise<void> {
  const { syslog } = settings;
  if (!syslog.url) return async () => {};
  const url = new URL(syslog.url);
  if (url.protocol === "tls:") syslogTlsContext(syslog);
  const format = syslogFormatter(settings);
  const [stopping, cutOff] = [new AbortController(), new AbortController()];
  let failures = 0;

  async function settle(position: Position): Promise<void> {
    await inSlices(store, (tx, size) => {
      storeAuditPosition(tx, position);
      return dequeueSyslog(tx, position.event, size) === size;
    });
    if (failures > 0) log.info("syslog works again");
    failures = 0;
  }

  async function idle(): Promise<void> {
    const waking = new AbortController();
    const timer = setTimeout(() => waking.abort(), POLL_MS);
    await once(outboxSignal, "written", { signal: waking.signal }).catch(() => {});
    clearTimeout(timer);
  }

  /** One connection, from the first message that needs it until it breaks or Sundew stops. */
  async function stream(): Promise<void> {
    let connection: SyslogConnection | undefined;
    let sent = storedPosition(store);
    let unsettled: { position: Position; at: number } | undefined;
    let settled = sent;
    try {
      while (!stopping.signal.aborted) {
        connection?.check();
        if (unsettled && performance.now() - unsettled.at >= SETTLED_MS) {
          await settle(unsettled.position);
          settled = unsettled.position;
          unsettled = undefined;
        }
        const { payloads, to } = readAfter(store, sent, syslog.audit);
        if (payloads.length > 0) {
          connection ??= await connectSyslog(url, syslog, cutOff.signal);
          await connection.send(payloads.map(format));
          sent = to;
        }
        if (sent !== settled) unsettled ??= { position: sent, at: performance.now() };
        // A write that the system takes at once does not return to the event loop.
        await (payloads.length > 0 ? sleep(1) : idle());
      }
      connection?.check();
      await connection?.finish();
      if (sent !== settled) await settle(sent);
    } catch (error) {
      // Servers close connections that are idle.
      if (!connection || sent !== settled || readAfter(store, sent, syslog.audit).payloads.length > 0) throw error;
    } finally {
      connection?.destroy();
    }
  }

  async function run(): Promise<void> {
    while (!stopping.signal.aborted) {
      await stream().catch(async (error: unknown) => {
        if (stopping.signal.aborted) return;
        if (failures === 0)
          log.warn({ server: url.host, error: describe(error) }, "cannot send to syslog; events will wait");
        const gap = Math.min(500 * 2 ** failures++, MAX_GAP_MS);
        await sleep(gap, null, { signal: stopping.signal }).catch(() => {});
      });
    }
  }

  const running = run();
  return async () => {
    stopping.abort();
    // Ends an idle wait.
    outboxSignal.emit("written");
    await Promise.race([running, sleep(STOP_GRACE_MS, null, { ref: false })]);
    cutOff.abort();
  };
}
