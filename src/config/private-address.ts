import ipaddr from "ipaddr.js";

const PRIVATE = new Set(["loopback", "private", "uniqueLocal", "linkLocal", "carrierGradeNat", "unspecified"]);

/** Whether an address has a meaning only within its own network. So has text that is no address. */
export function isPrivateAddress(ip: string): boolean {
  return !ipaddr.isValid(ip) || PRIVATE.has(ipaddr.process(ip).range());
}
