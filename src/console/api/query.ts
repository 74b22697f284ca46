// The one way in which a view reads from the API.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePoll } from "../state/poll.ts";
import { changes, get } from "./client.ts";
import { type ApiError, asApiError } from "./http.ts";

export interface Query<Data> {
  /** While `stale`, this is still the answer for the previous path. */
  readonly data: Data | undefined;
  readonly error: ApiError | undefined;
  readonly stale: boolean;
  retry(): void;
}

interface Options<Data> {
  /** How soon to read again, given the last answer. */
  every?(data: Data): number | false;
  /** For anything but one JSON answer. */
  load?(path: string, signal: AbortSignal): Promise<Data>;
}

interface Result<Data> {
  readonly path?: string;
  readonly data?: Data;
  readonly error?: ApiError;
}

const REMEMBERED = 40;

/** Recent answers, shown at once on a return to a view while it is read again. Any change forgets them. */
const remembered = new Map<string, unknown>();
let rememberedAt = 0;

/** With no path, nothing is read. */
export function useQuery<Data>(path: string | false | undefined, options: Options<Data> = {}): Query<Data> {
  const { every, load = get<Data> } = options;
  const version = changes.use();
  const [result, setResult] = useState<Result<Data>>({});
  const running = useRef<AbortController | undefined>(undefined);
  if (rememberedAt !== version) remembered.clear();
  rememberedAt = version;

  async function read(): Promise<void> {
    if (!path) return;
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    try {
      const data = await load(path, signal);
      if (signal.aborted) return;
      remembered.delete(path);
      remembered.set(path, data);
      for (const old of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(old);
      setResult({ path, data });
    } catch (error) {
      if (!signal.aborted) setResult({ path, error: asApiError(error) });
    }
  }

  useLayoutEffect(() => {
    void read();
    return () => running.current?.abort();
  }, [path, version]);

  const current = result.path === path;
  const known = path && !current ? (remembered.get(path) as Data | undefined) : undefined;
  const data = path ? (known ?? result.data) : undefined;
  const error = current ? result.error : undefined;
  // A view that follows something keeps trying, so that it recovers by itself after a restart.
  usePoll(read, every !== undefined && (error ? 5000 : current && data !== undefined && every(data)));
  return {
    data,
    error,
    stale: !current && known === undefined,
    retry() {
      setResult({});
      void read();
    },
  };
}
