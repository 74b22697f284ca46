import dns2 from "dns2";

const { Packet } = dns2;

const fields = {
  A: (address) => ({ address }),
  AAAA: (address) => ({ address }),
  PTR: (domain) => ({ domain }),
  MX: (exchange) => ({ exchange, priority: 10 }),
  TXT: (text) => ({ data: text.match(/.{1,255}/g) }),
};

/** For each name, its records by type, or how the server misbehaves. Under "*" stands what all other names get. */
export type Zone = Record<string, Partial<Record<keyof typeof fields, string[]>> | "hang" | "servfail">;

/** A DNS server on loopback. `server` goes into `dns.servers`; `zone` may be changed while it runs. */
export async function startDnsStub(zone: Zone = {}) {
  const questions: string[] = [];
  const udp = dns2.createUDPServer((request, send) => {
    const [{ name, type }] = request.questions;
    const typeName = Object.keys(Packet.TYPE).find((key) => Packet.TYPE[key] === type);
    questions.push(`${typeName} ${name.toLowerCase()}`);
    const entry = zone[name.toLowerCase()] ?? zone["*"];
    if (entry === "hang") return;
    const response = Packet.createResponseFromRequest(request);
    response.header.ra = 1;
    response.header.rcode = entry === undefined ? 3 : entry === "servfail" ? 2 : 0;
    for (const value of entry?.[typeName] ?? []) {
      response.answers.push({ name, type, class: Packet.CLASS.IN, ttl: 0, ...fields[typeName](value) });
    }
    send(response);
  });
  await udp.listen(0, "127.0.0.1");
  return {
    server: `127.0.0.1:${udp.address().port}`,
    zone,
    questions,
    close: () => new Promise((resolve) => udp.close(resolve)),
  };
}
