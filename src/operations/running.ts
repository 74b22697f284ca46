// How a command finds the server that runs on its data folder.
import type { Reader } from "../store/connection.ts";
import { isClaimed } from "../store/lock.ts";
import { getMeta, setMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";

export interface Listener {
  readonly host: string;
  readonly port: number;
}

const LISTENER = "smtp_listener";

export function noteListener(store: Store, { host, port }: Listener): Promise<void> {
  return store.write((tx) => setMeta(tx, LISTENER, JSON.stringify({ host, port })));
}

/** Null unless a server runs now. */
export function findListener(reader: Reader, dataDir: string): Listener | null {
  const noted = getMeta(reader, LISTENER);
  return noted !== undefined && isClaimed(dataDir) ? (JSON.parse(String(noted)) as Listener) : null;
}
