// Works through the queue. A message leaves it in the transaction that records its emails, so a crash at any moment
// neither loses it nor records it twice.
import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { Envelope } from "../message/envelope.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import type { Analysers } from "./analysers.ts";
import { examine, gatherFacts } from "./examine.ts";
import type { Locator } from "./geoip.ts";
import type { Analysed, Ledger } from "./ledger.ts";
import { batchSizeAt, createPace } from "./pace.ts";
import {
  type Arrival,
  backlogAge,
  countAttempt,
  dequeue,
  enqueue,
  type Position,
  type Queued,
  queuedAfter,
} from "./queue.ts";
import { createRecorder } from "./recorder.ts";
import { deleteMessages, loadMail, replaceEnvelope } from "./rows.ts";
import { createTurns, HUGE } from "./turns.ts";

export interface Pipeline {
  /** Resolves with the message's id once it is synced to disk. */
  accept(arrival: Arrival): Promise<number>;
  /** Works on through the queue for at most this long. The rest waits for the next start. */
  stop(graceMs: number): Promise<void>;
}

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly log: Log;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
  readonly locator: Locator;
  /** The share of the time since the last call for which the receiver was busy. */
  receiverLoad(): number;
}

/** Its honeypots are read when it is recorded, since one may be purged meanwhile. */
type Examined = Omit<Analysed, "honeypots"> & { readonly envelope: Envelope };

/** Most of these are waiting for DNS or for their commit, which takes no process. */
const MAX_IN_HAND = 512;
const MAX_BYTES_IN_HAND = 64 * 2 ** 20;
/** Mail is left in the queue, where the order is fair, while this many jobs wait for a process. */
const MAX_WAITING_JOBS = 16;
const RETRY_MS = 2000;

export function startPipeline({ settings, store, log, ledger, analysers, locator, receiverLoad }: Needs): Pipeline {
  const inHand = new Set<Promise<void>>();
  const inTurn = createTurns();
  let bytesInHand = 0;
  let analysing = 0;
  let position: Position = { turn: 0, message_id: 0 };
  let scheduled = false;
  let finishing = false;
  let stopping = false;
  const pace = createPace({ receiverLoad, backlogAge: () => backlogAge(store), wake });

  function record(tx: Transaction, batch: readonly Examined[]): void {
    const matches = dequeue(
      tx,
      batch.map((each) => each.messageId),
    );
    const wanted = batch.flatMap((each) => {
      const matched = matches.get(each.messageId);
      if (!matched) return [];
      const recipientsOf = (id: number) => each.envelope.recipients.filter((_, at) => matched[at] === id);
      const honeypots = new Map(matched.filter((id) => id !== null).map((id) => [id, recipientsOf(id)]));
      if (honeypots.size === 0) deleteMessages(tx, [each.messageId]);
      // Behind a relay, the source that was traced replaces the relay's own address.
      else if (settings.smtp.trusted_relays.length > 0) replaceEnvelope(tx, each.messageId, each.envelope);
      return honeypots.size > 0 ? { ...each, honeypots } : [];
    });
    ledger.record(tx, wanted, "capture");
  }

  const recorder = createRecorder<Examined>(
    (batch) => store.write((tx) => record(tx, batch)),
    () => analysing > 0,
    ({ receivedAt }) => batchSizeAt(Date.now() - receivedAt),
  );

  function wake(): void {
    if (scheduled) return;
    scheduled = true;
    setImmediate(takeMore);
  }

  function takeMore(): void {
    scheduled = false;
    if (stopping) return;
    const free = Math.min(MAX_IN_HAND - inHand.size, MAX_WAITING_JOBS - analysers.waiting());
    const room = finishing ? free : Math.min(free, pace.allowance());
    if (room <= 0) return;
    for (const queued of queuedAfter(store, position, room)) {
      // A huge message is not read before its turn, so the mail behind it need not wait.
      const bytes = queued.size < HUGE ? queued.size : 0;
      if (bytesInHand + bytes > MAX_BYTES_IN_HAND) return;
      position = { turn: queued.turn, message_id: queued.message_id };
      bytesInHand += bytes;
      pace.took();
      const work = persist(queued).finally(() => {
        inHand.delete(work);
        bytesInHand -= bytes;
        wake();
      });
      inHand.add(work);
      wake();
    }
  }

  /** What fails here is not the message's doing: a full disk, say, or a process that can't start. */
  async function persist(queued: Queued): Promise<void> {
    let analysed: Examined | undefined;
    for (let failures = 0; !stopping; failures++) {
      try {
        analysed ??= await inTurn(queued.size, () => analyseQueued(queued));
        return await recorder.add(analysed, failures > 0);
      } catch (error) {
        if (stopping) return;
        if (failures === 0) log.error({ err: error, message: queued.message_id }, "cannot record a message yet");
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  async function analyseQueued({ message_id: messageId, ...queued }: Queued): Promise<Examined> {
    const mail = loadMail(store, messageId);
    if (!mail || queued.envelope === null) throw new Error("a queued message lacks its bytes or its envelope");
    const peer = JSON.parse(queued.envelope) as Envelope;
    const onRetry = (reason: string) => {
      log.warn({ message: messageId, reason }, "analysis failed; trying the message alone");
      return store.write((tx) => countAttempt(tx, messageId));
    };
    analysing++;
    try {
      const facts = await gatherFacts(settings, analysers, mail, peer);
      const analysis = await examine(analysers, mail, facts, { retries: queued.attempts, onRetry });
      const envelope = facts.envelope ?? peer;
      const { country, asn } = locator.locate(envelope.ip);
      const { received_at: receivedAt, size } = queued;
      return { messageId, receivedAt, size, envelope, country, asn, analysis };
    } finally {
      analysing--;
      wake();
    }
  }

  wake();
  return {
    accept: (arrival) =>
      store.write((tx) => {
        tx.afterCommit(wake);
        return enqueue(tx, arrival, position.turn);
      }),
    async stop(graceMs) {
      // What was just acknowledged is usually analysed within the grace, so a clean stop leaves nothing unseen.
      finishing = true;
      takeMore();
      const deadline = sleep(graceMs, "late", { ref: false });
      while (inHand.size > 0 && (await Promise.race([Promise.all(inHand), deadline])) !== "late") takeMore();
      stopping = true;
    },
  };
}
