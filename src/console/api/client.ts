import { atom } from "../state/atom.ts";
import { contentOf, type Method } from "./http.ts";
import { authorised } from "./session.ts";

/** Counts the changes made from this tab. Every view reads its data again after one. */
export const changes = atom(0);

export async function get<Data>(path: string, signal?: AbortSignal): Promise<Data> {
  return contentOf(await authorised("GET", path, { signal }));
}

export async function send<Data = unknown>(method: Method, path: string, body?: unknown): Promise<Data> {
  const data = await contentOf<Data>(await authorised(method, path, { body }));
  changes.set(changes.get() + 1);
  return data;
}

/** Saves a file under the name that the server gives it. A plain link could not carry the access token. */
export async function download(path: string): Promise<void> {
  const response = await authorised("GET", path, {});
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const encoded = /filename\*=UTF-8''([^;]+)$/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename=(?:"((?:[^"\\]|\\.)*)"|([^;]+))/.exec(disposition) ?? [];
  const link = document.createElement("a");
  link.download = encoded ? decodeURIComponent(encoded) : (quoted ?? bare ?? path.replace(/.*\//, ""));
  link.href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
