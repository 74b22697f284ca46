import ipaddr from "ipaddr.js";

/** The usual spelling of an address: IPv4 without the `::ffff:` of a dual-stack socket, IPv6 as in RFC 5952. */
export function plainIp(ip: string): string {
  if (!ip.includes(":")) return ip;
  return /^::ffff:(\d+\.[\d.]+)$/.exec(ip)?.[1] ?? ipaddr.process(ip.split("%")[0] ?? ip).toString();
}

/** What counts as one sender: an IPv4 address, or the /64 of an IPv6 address, since a host has a whole /64 to use. */
export function networkOf(ip: string): string {
  const plain = plainIp(ip);
  return plain.includes(":") ? `${ipaddr.IPv6.networkAddressFromCIDR(`${plain}/64`)}/64` : plain;
}
