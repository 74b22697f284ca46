import { codeOf } from "../../config/failure.ts";
import { isPrivateAddress } from "../../config/private-address.ts";
import type { Settings } from "../../config/settings.ts";
import { createResolver, isAbsent, type Resolve } from "../../dns/resolver.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { failed, type Outcome, ok, skipped, warning } from "./check.ts";

/** RFC 2606, RFC 6761, RFC 6762 and RFC 8375 keep these out of the public DNS, as ICANN does .internal. */
const RESERVED = /(^|\.)(test|example|invalid|localhost|local|internal|home\.arpa|example\.(com|net|org))$/;
const MAX_DOMAINS = 100;
const OFF = "dns.enabled is false.";

export async function checkResolver({ dns }: Settings): Promise<Outcome> {
  if (!dns.enabled) return skipped(OFF);
  const name = dns.servers.length > 0 ? `The resolver at ${dns.servers.join(", ")}` : "The system's resolver";
  try {
    // Every resolver knows this name, and asking for it tells nobody anything.
    await orNone(createResolver(dns).resolve("a.root-servers.net", "A"));
    return ok(`${name} answers.`);
  } catch (error) {
    return failed(
      `${name} does not answer (${codeOf(error)}), so SPF, DKIM and DMARC are unknown.`,
      "Allow DNS out of this machine, or set dns.servers to a resolver that it can reach.",
    );
  }
}

export async function checkMx(store: Store, settings: Settings, hostname: string): Promise<Outcome[]> {
  if (!settings.dns.enabled) return [skipped(OFF)];
  const rows = await store.read(
    db.selectFrom("honeypots").select("domain").distinct().where("status", "!=", "inactive").orderBy("domain"),
  );
  if (rows.length === 0) return [skipped("There is no honeypot domain yet.")];
  const domains = rows.map((row) => row.domain).sort((a, b) => Number(RESERVED.test(a)) - Number(RESERVED.test(b)));
  const { resolve } = createResolver(settings.dns);
  const fronted = settings.smtp.trusted_relays.length > 0;
  const outcomes = await Promise.all(
    domains.slice(0, MAX_DOMAINS).map(async (domain) => ({
      subject: domain,
      ...(await checkDomain(resolve, domain, hostname.toLowerCase(), fronted).catch((error: unknown) =>
        warning(
          `The records of ${domain} can't be read (${codeOf(error)}).`,
          "Check the resolver, and the domain's name servers.",
        ),
      )),
    })),
  );
  const rest = domains.length - outcomes.length;
  return rest > 0
    ? [...outcomes, skipped(`Only ${MAX_DOMAINS} of the ${domains.length} domains are checked.`)]
    : outcomes;
}

async function checkDomain(resolve: Resolve, domain: string, hostname: string, fronted: boolean): Promise<Outcome> {
  if (RESERVED.test(domain)) return skipped(`${domain} is a reserved name, which gets no mail from the internet.`);
  const addressesOf = async (host: string) =>
    (await Promise.all([orNone(resolve(host, "A")), orNone(resolve(host, "AAAA"))])).flat();
  const record = `${domain}. IN MX 10 ${hostname.includes(".") ? hostname : `mail.${domain}`}.`;
  const records = await orNone(resolve(domain, "MX"));
  if (records.length === 0) return failed(`${domain} has no MX record.`, `Add the record: ${record}`);

  const best = Math.min(...records.map((each) => each.priority));
  const hosts = records.filter((each) => each.priority === best).map((each) => each.exchange.toLowerCase());
  const host = hosts.find((each) => each === hostname) ?? hosts[0];
  // RFC 7505: an MX of "." says that the domain takes no mail.
  if (!host || host === ".")
    return failed(`${domain} has a null MX, which refuses all mail.`, `Replace it with: ${record}`);

  const addresses = await addressesOf(host);
  const pointAtUs = `Point it at this server's public address: ${host}. IN A <address>`;
  if (addresses.length === 0) return failed(`The MX of ${domain}, ${host}, has no address.`, pointAtUs);
  const found = `The MX of ${domain} is ${host} (${addresses.join(", ")})`;
  if (addresses.every(isPrivateAddress)) return warning(`${found}, which the internet can't reach.`, pointAtUs);
  if (host === hostname || (await addressesOf(hostname)).some((each) => addresses.includes(each)))
    return ok(`${found}.`);
  if (fronted) return ok(`${found}, which is taken to be a trusted relay.`);
  return failed(
    `${found}, but this server is ${hostname}.`,
    `If ${host} is this server, set smtp.hostname to it. If it forwards here, add it to smtp.trusted_relays. Otherwise change the record to: ${record}`,
  );
}

function orNone<T>(answer: Promise<T[]>): Promise<T[]> {
  return answer.catch((error: unknown) => {
    if (isAbsent(error)) return [];
    throw error;
  });
}
