import { BlockList, isIP } from "node:net";

const familyOf = (ip: string) => (isIP(ip) === 6 ? "ipv6" : "ipv4");

/** A test for membership of any of the addresses and CIDR ranges. An `::ffff:` address counts as its IPv4 form. */
export function inNetworks(cidrs: readonly string[]): (ip: string) => boolean {
  if (cidrs.length === 0) return () => false;
  const networks = new BlockList();
  for (const cidr of cidrs) {
    const [address = "", bits] = cidr.split("/");
    if (bits === undefined) networks.addAddress(address, familyOf(address));
    else networks.addSubnet(address, Number(bits), familyOf(address));
  }
  return (ip) => networks.check(ip, familyOf(ip));
}
