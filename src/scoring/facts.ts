import type { Envelope } from "../message/envelope.ts";

/** `unknown` is a look-up that failed or was not made. It is evidence of nothing. */
export const authenticationResults = ["pass", "fail", "softfail", "neutral", "none", "permerror", "unknown"] as const;
export type AuthenticationResult = (typeof authenticationResults)[number];

export interface Authentication {
  readonly spf: AuthenticationResult;
  readonly dkim: AuthenticationResult;
  readonly dmarc: AuthenticationResult;
  /** The domain that SPF was checked for. */
  readonly spfDomain: string | null;
  /** The domains of the signatures that verified. */
  readonly dkimDomains: readonly string[];
  readonly dmarcPolicy: "none" | "quarantine" | "reject" | null;
  /** A passing SPF or DKIM domain is aligned with the From domain, whether or not that publishes DMARC. */
  readonly aligned: boolean;
  readonly reverseDns: {
    readonly status: "confirmed" | "unconfirmed" | "none" | "unknown";
    readonly name: string | null;
  };
}

export const unknownAuthentication: Authentication = {
  spf: "unknown",
  dkim: "unknown",
  dmarc: "unknown",
  spfDomain: null,
  dkimDomains: [],
  dmarcPolicy: null,
  aligned: false,
  reverseDns: { status: "unknown", name: null },
};

/** `off`: ClamAV is not set up. `pending`: clamd did not answer, and the message is scanned later. */
export interface Antivirus {
  readonly status: "off" | "pending" | "clean" | "infected" | "failed";
  /** The signature's name when infected; the reason when pending or failed. */
  readonly detail: string | null;
}

export const noAntivirus: Antivirus = { status: "off", detail: null };

/** What is known about a message beyond its own bytes. */
export interface Facts {
  readonly envelope: Envelope | null;
  readonly authentication: Authentication;
  readonly antivirus: Antivirus;
}

export const noFacts: Facts = { envelope: null, authentication: unknownAuthentication, antivirus: noAntivirus };
