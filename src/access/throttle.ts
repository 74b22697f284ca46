// Slows a client that keeps asking for sign-in links, or keeps presenting bad secrets.
import ipaddr from "ipaddr.js";
import { RateLimited } from "../http/gate.ts";
import { secondsUntil, spend, type Window } from "./quotas.ts";

/** Counts one attempt from an address. Throws RateLimited. */
export type Throttle = (ip: string | null, now?: number) => void;

/** Past this, the client that was first seen longest ago is forgotten. */
const MAX_CLIENTS = 10_000;

export function createThrottle(perMinute: number, attempts: string): Throttle {
  const windows = new Map<string, Window>();
  return (ip, now = Date.now()) => {
    const standing = spend(windows, [{ name: clientOf(ip ?? ""), limit: perMinute, lengthMs: 60_000 }], now);
    const [oldest = ""] = windows.keys();
    if (windows.size > MAX_CLIENTS) windows.delete(oldest);
    if (!standing || standing.allowed) return;
    const wait = secondsUntil(standing.endsAt, now);
    throw new RateLimited(`Too many ${attempts} came from this address. Try again in ${wait} s.`, wait);
  };
}

/** An IPv6 host has a whole /64 to use. */
function clientOf(ip: string): string {
  return ipaddr.IPv6.isValid(ip) ? ipaddr.IPv6.parse(ip).parts.slice(0, 4).join(":") : ip;
}
