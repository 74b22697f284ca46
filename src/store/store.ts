import { startCheckpoints } from "./checkpoints.ts";
import { connect, type Reader } from "./connection.ts";
import { claimDataDir } from "./lock.ts";
import { databasePath, openDatabase, prepareDataDir } from "./open.ts";
import { createReaders, type Readers } from "./readers.ts";
import { createWriter, type Write } from "./writer.ts";

/**
 * `get` and `all` run at once on the calling thread, which also commits mail: use them for a few rows found by an
 * index. Whatever grows with the database goes through `read`.
 */
export interface Store extends Reader, Readers {
  readonly path: string;
  readonly write: Write;
}

/** With `serving`, no other server, migration or restore can use the folder until the store is closed. */
export function openStore(dataDir: string, { serving = false } = {}): Store {
  prepareDataDir(dataDir);
  const release = serving ? claimDataDir(dataDir, "Stop it first, or set SUNDEW_DATA_DIR to another folder.") : null;
  try {
    const connection = connect(openDatabase(dataDir, serving));
    const path = databasePath(dataDir);
    const readers = createReaders(path);
    const checkpoints = serving ? startCheckpoints(connection, readers) : undefined;
    const write = createWriter(connection, checkpoints?.afterCommit);
    return {
      read: readers.read,
      readTogether: readers.readTogether,
      path,
      get: connection.get,
      all: connection.all,
      write,
      async close() {
        await readers.close();
        // Writes finish in order, so this one is the last.
        await write(() => {}).catch(() => {});
        await checkpoints?.stop();
        connection.sqlite.close();
        release?.();
      },
    };
  } catch (error) {
    release?.();
    throw error;
  }
}
