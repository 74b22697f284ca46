// An HTTP server on loopback that notes each request.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { until } from "./until.ts";

/** The setting that lets an appliance call it. */
export const allowLoopback = { "webhooks.allow_networks": ["127.0.0.1"] };

/** `respond(request, response)` returns a status, or answers by itself. It can be replaced while the server runs. */
export async function startReceiver(respond = (_request, _response) => 200, port = 0) {
  const server = createServer(async (incoming, response) => {
    const body = String(await buffer(incoming).catch(() => ""));
    const json = incoming.headers["content-type"] === "application/json" && body ? JSON.parse(body) : null;
    const request = { path: incoming.url, headers: incoming.headers, body, json, at: performance.now(), status: null };
    receiver.requests.push(request);
    request.status = (await receiver.respond(request, response)) ?? null;
    if (request.status) response.writeHead(request.status).end();
  });
  server.on("connection", () => receiver.connections++);
  await once(server.listen(port, "127.0.0.1"), "listening");

  const receiver = {
    respond,
    port: server.address().port,
    url: `http://127.0.0.1:${server.address().port}`,
    connections: 0,
    requests: [],
    /** The requests that were answered 2xx. */
    accepted: () => receiver.requests.filter(({ status }) => status >= 200 && status < 300),
    /** Resolves with those, once there are at least `count`. */
    received: (count) => until(() => receiver.accepted().length >= count && receiver.accepted()),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}
