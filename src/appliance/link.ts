// Calls between two threads. Each end offers some functions and gets the other's, as promises.
import type { MessagePort, Worker } from "node:worker_threads";
import { Failure, messageOf } from "../config/failure.ts";

type Functions<T> = { readonly [K in keyof T]: (argument: never) => unknown };

export type Call<Remote extends Functions<Remote>> = <Name extends keyof Remote & string>(
  name: Name,
  ...argument: Parameters<Remote[Name]>
) => Promise<Awaited<ReturnType<Remote[Name]>>>;

type Packet = { readonly id: number } & (
  | { readonly name: string; readonly argument: unknown }
  | { readonly result: unknown }
  | { readonly error: string; readonly expected: boolean }
);

/** Large bytes among an argument's fields are moved to the other thread, not copied: the caller loses them. */
function largeBuffersOf(argument: unknown): ArrayBuffer[] {
  return Object.values(argument ?? {}).flatMap((field: unknown) =>
    field instanceof Uint8Array && field.buffer.byteLength >= 2 ** 20 ? [field.buffer as ArrayBuffer] : [],
  );
}

export function link<Remote extends Functions<Remote>>(port: MessagePort | Worker, local: object): Call<Remote> {
  const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  const offered = new Map<string, (argument: unknown) => unknown>(Object.entries(local));
  const send = (packet: Packet) => port.postMessage(packet, "name" in packet ? largeBuffersOf(packet.argument) : []);
  let nextId = 0;

  port.on("message", async (packet: Packet) => {
    const { id } = packet;
    if ("name" in packet) {
      try {
        send({ id, result: await offered.get(packet.name)?.(packet.argument) });
      } catch (error) {
        send({ id, error: messageOf(error), expected: error instanceof Failure });
      }
      return;
    }
    const caller = waiting.get(id);
    waiting.delete(id);
    if ("result" in packet) caller?.resolve(packet.result as never);
    else caller?.reject(packet.expected ? new Failure("unavailable", packet.error) : new Error(packet.error));
  });

  return (name, ...[argument]) =>
    new Promise((resolve, reject) => {
      waiting.set(nextId, { resolve, reject });
      send({ id: nextId++, name, argument });
    });
}
