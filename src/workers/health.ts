// The container's health check. It reads the settings, so it follows a change of port, and a change to HTTPS.
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { get as getSecurely } from "node:https";
import { messageOf } from "../config/failure.ts";
import { loadSettings } from "../config/load.ts";
import { publicUrlOf } from "../http/server.ts";

try {
  const { http } = loadSettings();
  const url = `${publicUrlOf({ ...http, public_url: null })}/healthz`;
  // The certificate is for the public name, and nothing secret is sent.
  const request = http.tls_cert ? getSecurely(url, { rejectUnauthorized: false }) : get(url);
  const [response] = (await once(request, "response")) as [IncomingMessage];
  if (response.resume().statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
