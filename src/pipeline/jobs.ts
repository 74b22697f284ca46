// Everything that reads the inside of a message. It runs in an analysis process only.
import { inNetworks } from "../config/networks.ts";
import type { Settings } from "../config/settings.ts";
import { authenticate } from "../dns/authenticate.ts";
import { createResolver } from "../dns/resolver.ts";
import type { Envelope } from "../message/envelope.ts";
import { parseMessage } from "../message/parse.ts";
import { type Facts, unknownAuthentication } from "../scoring/facts.ts";
import { createScorer } from "../scoring/scorer.ts";
import { analyse } from "./analyse.ts";
import { type Mail, rawOf } from "./mail.ts";
import { sourceBehindRelays } from "./relayed.ts";

export interface Setup {
  readonly settings: Settings;
  /** What `sundew train` has learned. */
  readonly learned: Uint8Array | null;
}

const MAX_HEADING = 32 * 1024;

export function createJobs({ settings, learned }: Setup) {
  const scorer = createScorer(settings.scoring, learned);
  const resolver = createResolver(settings.dns);
  const isTrusted = inNetworks(settings.smtp.trusted_relays);
  return {
    /** Where the message really came from, and whether its sender is who it claims. Mostly waits for DNS. */
    async trace(mail: Mail, peer: Envelope) {
      const raw = await rawOf(mail);
      const envelope = sourceBehindRelays(raw, peer, isTrusted);
      const authentication = settings.dns.enabled ? await authenticate(raw, envelope, resolver) : unknownAuthentication;
      return { envelope, authentication };
    },
    analyse: async (mail: Mail, facts: Facts) => analyse(await rawOf(mail), facts, scorer),
    /** The headers alone, so that a message which defeats analysis still shows its subject and sender. */
    async heading(mail: Mail, facts: Facts) {
      const start = (await rawOf(mail)).subarray(0, MAX_HEADING);
      const end = start.toString("latin1").search(/\n\r?\n/);
      return analyse(end < 0 ? start : start.subarray(0, end + 1), facts, scorer);
    },
    /** What `sundew train` learns from. */
    example: async (mail: Mail, facts: Facts) => scorer.example(await parseMessage(await rawOf(mail)), facts),
    body: async (mail: Mail, _: null) => (await import("../message/body.ts")).readBody(await rawOf(mail)),
    attachment: async (mail: Mail, position: number) =>
      (await import("../message/body.ts")).readAttachment(await rawOf(mail), position),
  };
}

export type Jobs = ReturnType<typeof createJobs>;
export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[1];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export interface JobRequest {
  readonly id: number;
  readonly name: JobName;
  readonly mail: Mail;
  readonly input: unknown;
}

export type JobReply = { readonly id: number } & ({ readonly output: unknown } | { readonly error: string });
