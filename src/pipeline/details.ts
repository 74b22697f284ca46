// The stored form of an analysis's details: Brotli-compressed JSON, with positions in place of names, which halves it.
// The positions are part of the database format.
import { packJson, unpackJson } from "../store/packing.ts";
import type { Details } from "./analysis.ts";

function flatten({ verdict, links, bounce, authentication: sender, antivirus }: Details) {
  const { scores, findings, complete } = verdict;
  return [
    [scores.spam, scores.phishing, scores.malware, complete, bounce],
    [sender.spf, sender.dkim, sender.dmarc, sender.spfDomain, sender.dkimDomains, sender.dmarcPolicy, sender.aligned],
    [sender.reverseDns.status, sender.reverseDns.name],
    [antivirus.status, antivirus.detail],
    findings.map((each) => [each.code, each.category, each.points, each.description, each.evidence] as const),
    links.map(
      (each) =>
        [
          each.url,
          each.host,
          each.domain,
          each.text,
          each.source,
          each.target === each.url ? null : each.target,
        ] as const,
    ),
  ] as const;
}

export function packDetails(details: Details): Buffer {
  return packJson(flatten(details));
}

export function unpackDetails(packed: Uint8Array): Details {
  const [
    [spam, phishing, malware, complete, bounce],
    [spf, dkim, dmarc, spfDomain, dkimDomains, dmarcPolicy, aligned],
    [lookedUp, name],
    [status, detail],
    findings,
    links,
  ] = unpackJson<ReturnType<typeof flatten>>(packed);
  return {
    verdict: {
      scores: { spam, phishing, malware },
      findings: findings.map(([code, category, points, description, evidence]) => ({
        code,
        category,
        points,
        description,
        evidence,
      })),
      complete,
    },
    links: links.map(([url, host, domain, text, source, target]) => ({
      url,
      target: target ?? url,
      host,
      domain,
      text,
      source,
    })),
    bounce,
    authentication: {
      spf,
      dkim,
      dmarc,
      spfDomain,
      dkimDomains,
      dmarcPolicy,
      aligned,
      reverseDns: { status: lookedUp, name },
    },
    antivirus: { status, detail },
  };
}
