// SPF, DKIM, DMARC and reverse DNS for one message, within one deadline and a budget of look-ups. It never throws:
// whatever could not be settled is `unknown`, and a result that depends on an unknown one is unknown too.
import type { DKIMResult, DNSResolver } from "mailauth";
import { getDomain } from "tldts";
import { isPrivateAddress } from "../config/private-address.ts";
import type { Envelope } from "../message/envelope.ts";
import { headerValues, readable, splitHeaders } from "../message/headers.ts";
import {
  type Authentication,
  type AuthenticationResult,
  authenticationResults,
  unknownAuthentication,
} from "../scoring/facts.ts";
import type { Resolve, Resolver } from "./resolver.ts";
import { reverseDns } from "./reverse.ts";

/** For each check, so that a sender can't use up DMARC's look-ups with a costly SPF record. */
const MAX_LOOKUPS = 40;
/** Each signature may need a pass over the whole body (RFC 6376 §6.1 allows a limit). */
const MAX_SIGNATURES = 8;

/** The outcome of SPF, or of one signature. */
interface Proof {
  readonly result: AuthenticationResult;
  readonly domain: string;
}

// mailauth's index does not load on Node 20.
async function loadMailauth() {
  const [{ spf }, { dkimVerify }, { dmarc }, { default: addressparser }] = await Promise.all([
    import("mailauth/lib/spf/index.js"),
    import("mailauth/lib/dkim/verify.js"),
    import("mailauth/lib/dmarc/index.js"),
    import("nodemailer/lib/addressparser"),
  ]);
  return { spf, dkimVerify, dmarc, addressparser };
}

type Mailauth = Awaited<ReturnType<typeof loadMailauth>>;
let loading: Promise<Mailauth> | undefined;

export async function authenticate(raw: Buffer, envelope: Envelope, resolver: Resolver): Promise<Authentication> {
  if (!resolver.settings.enabled) return unknownAuthentication;
  let timer: NodeJS.Timeout | undefined;
  try {
    loading ??= loadMailauth();
    const mailauth = await loading;
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error("The time for DNS look-ups is over.")), resolver.settings.timeout);
    });
    let over = false;
    deadline.catch(() => {
      over = true;
    });
    const budget = (): Resolve => {
      let left = MAX_LOOKUPS;
      return (name, type) =>
        over || left-- <= 0
          ? Promise.reject(new Error("No more DNS look-ups for this message."))
          : Promise.race([resolver.resolve(name, type), deadline]);
    };
    const hidden = isPrivateAddress(envelope.ip) && !resolver.settings.judge_private_sources;
    return await check(mailauth, raw, envelope, hidden, budget);
  } catch {
    return unknownAuthentication;
  } finally {
    clearTimeout(timer);
  }
}

async function check(
  mailauth: Mailauth,
  raw: Buffer,
  envelope: Envelope,
  hidden: boolean,
  budget: () => Resolve,
): Promise<Authentication> {
  const { fields, truncated } = splitHeaders(raw);
  const fromFields = fields.filter(({ name }) => /^from$/i.test(name)).map(readable);
  const authors = fromFields
    .flatMap(({ value }) => mailauth.addressparser(value.slice(0, 2000), { flatten: true }))
    .flatMap(({ address }) => address || []);
  const author = organisationOf(authors[0]?.split("@").at(-1) ?? "");
  const signatures = headerValues(fields, "dkim-signature").length;

  const evaluateDmarc = (spf: readonly Proof[], dkim: readonly Proof[], resolve: Resolve) =>
    mailauth.dmarc({
      headerFrom: authors,
      fromFields: fromFields.length,
      spfDomains: passing(spf),
      dkimDomains: passing(dkim).map((domain) => ({ domain })),
      resolver: resolve as DNSResolver,
    });

  // The policy is found alongside the rest, so that a slow SPF record can't leave it without time.
  const [policy, spf, dkim, reverse] = await Promise.all([
    evaluateDmarc([], [], budget()),
    checkSpf(mailauth, envelope, hidden, budget()),
    truncated ? [{ result: "unknown", domain: "" } as const] : checkDkim(mailauth, raw, signatures, budget()),
    hidden ? unknownAuthentication.reverseDns : reverseDns(envelope.ip, budget()),
  ]);
  const ofAuthor = [spf, ...dkim].filter(({ domain }) => author !== null && organisationOf(domain) === author);
  const aligned = passing(ofAuthor).length > 0;
  const dmarc =
    aligned && policy && policy.status.result === "fail" ? await evaluateDmarc([spf], dkim, budget()) : policy;
  const verdict = dmarc ? resultOf(dmarc.status.result) : "none";
  const mightPass = truncated || ofAuthor.some(({ result }) => result === "unknown");
  return {
    spf: spf.result,
    dkim: DKIM_ORDER.find((result) => dkim.some((proof) => proof.result === result)) ?? "none",
    dmarc: verdict === "fail" && mightPass ? "unknown" : verdict,
    spfDomain: spf.domain || null,
    dkimDomains: passing(dkim),
    dmarcPolicy: POLICIES.find((each) => policy && each === policy.policy) ?? null,
    aligned,
    reverseDns: reverse,
  };
}

const POLICIES = ["none", "quarantine", "reject"] as const;

/** One good signature is enough (RFC 6376 §6.1), and one that could not be checked might have been good. */
const DKIM_ORDER = ["pass", "unknown", "fail", "permerror", "neutral"] as const;

const organisationOf = (domain: string) => getDomain(domain, { allowPrivateDomains: true });

const resultOf = (result: string) => authenticationResults.find((known) => known === result) ?? "unknown";

function passing(proofs: readonly Proof[]): string[] {
  return [...new Set(proofs.filter(({ result }) => result === "pass").map(({ domain }) => domain))];
}

async function checkSpf(mailauth: Mailauth, envelope: Envelope, hidden: boolean, resolve: Resolve): Promise<Proof> {
  const { from: sender, ip, helo } = envelope;
  const { status, domain, rr } = await mailauth.spf({ sender, ip, helo, mta: "mx", resolver: resolve as DNSResolver });
  const result = resultOf(status.result);
  // Behind a proxy or a relay, that a record does not list the peer says nothing, unless it lists nobody at all.
  const unlisted = ["fail", "softfail", "neutral"].includes(result) && !/^v=spf1 +[-~?]all *$/i.test(rr ?? "");
  return { result: hidden && unlisted ? "unknown" : result, domain: organisationOf(domain) === null ? "" : domain };
}

async function checkDkim(mailauth: Mailauth, raw: Buffer, signatures: number, resolve: Resolve): Promise<Proof[]> {
  if (signatures === 0) return [];
  if (signatures > MAX_SIGNATURES) return [{ result: "permerror", domain: "" }];
  const { results } = await mailauth.dkimVerify(raw, { resolver: resolve as DNSResolver });
  return results.map((each) => ({ result: signatureResult(each), domain: each.signingDomain?.toLowerCase() ?? "" }));
}

function signatureResult({ status, bodyHash, bodyHashExpecting }: DKIMResult): AuthenticationResult {
  // With `l=`, anyone can add text to a signed message (RFC 6376 §8.2).
  if (status.result === "pass") return status.underSized ? "neutral" : "pass";
  if (status.result === "temperror") return "unknown";
  // mailauth calls a changed body neutral; RFC 6376 §6.1.3 calls it a failure.
  if (status.result === "fail" || (bodyHash !== undefined && bodyHash !== bodyHashExpecting)) return "fail";
  return status.result === "policy" || status.comment === "expired" ? "neutral" : "permerror";
}
