// Where a message comes from, and what DNS would have said of it. All of it is invented: the addresses lie in ranges
// that are never routed (RFC 2544, RFC 3849), so a firewall that is fed from the demo blocks nobody.
import type { Envelope } from "../message/envelope.ts";
import { type Authentication, unknownAuthentication } from "../scoring/facts.ts";
import { type Random, randomFrom } from "./random.ts";
import type { Posture, Story } from "./story.ts";

export interface Source {
  readonly country: string;
  readonly peer: Omit<Envelope, "from" | "recipients">;
  readonly authentication: Authentication;
}

const SERVERS: Readonly<Record<Posture, number>> = { established: 2, throwaway: 2, forged: 6, botnet: 60 };

export function sourceOf({ posture, countries }: Story, domain: string, random: Random): Source {
  const server = randomFrom(domain, posture, random.between(1, SERVERS[posture]));
  const country = server.pick(countries.split(" "));
  // Each country has a block of its own, so that no address is in two.
  const block = Number.parseInt(country, 36) - Number.parseInt("AA", 36);
  const host = server.between(1, 126);
  const ipv6 = server.next() < 0.08;
  const ip = ipv6
    ? `2001:db8:${(block + 1).toString(16)}::${host.toString(16)}`
    : `198.${18 + (block >> 9)}.${(block >> 1) & 255}.${(block & 1) * 128 + host}`;
  const port = random.between(32768, 60999);

  if (posture === "established" || posture === "throwaway") {
    const signed = posture === "established";
    const name = `${signed ? "mail" : "vps"}${host}.${domain}`;
    const authentication: Authentication = {
      spf: "pass",
      dkim: signed ? "pass" : "none",
      dmarc: signed ? "pass" : "none",
      spfDomain: domain,
      dkimDomains: signed ? [domain] : [],
      dmarcPolicy: signed ? "reject" : null,
      aligned: true,
      reverseDns: signed || host % 2 ? { status: "confirmed", name } : { status: "none", name: null },
    };
    return {
      country,
      authentication,
      peer: { ip, port, helo: name, tls: signed ? "TLSv1.3" : "TLSv1.2", oddities: [] },
    };
  }
  const forged = posture === "forged";
  const name = `dyn-${ip.replace(/[.:]+/g, "-")}.pool.isp-${country.toLowerCase()}.example`;
  const authentication: Authentication = {
    ...unknownAuthentication,
    spf: forged ? "fail" : server.pick(["fail", "softfail", "none"] as const),
    dkim: "none",
    dmarc: forged ? "fail" : "none",
    spfDomain: domain,
    dmarcPolicy: forged ? "reject" : null,
    reverseDns: host % 2 ? { status: "unconfirmed", name } : { status: "none", name: null },
  };
  const helo = server.pick(["localhost", `DESKTOP-${server.hex(6).toUpperCase()}`, name]);
  return { country, authentication, peer: { ip, port, helo, tls: null, oddities: host % 5 ? [] : ["early_talker"] } };
}
