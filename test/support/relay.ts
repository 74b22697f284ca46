// A real SMTP relay on loopback, which keeps what it is given.
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { until } from "./until.ts";

/**
 * Resolves with { url, port, mails, refuse, waitFor, stop }; `url` is for outbound.smtp_url. A mail is mailparser's
 * result, with `raw` and `envelope: { from, to }`. Set `relay.refuse = (recipient) => 550` to refuse recipients.
 * Other options go to smtp-server.
 */
export async function startRelay({ port = 0, user = undefined, password = undefined, ...options } = {}) {
  const refusal = (responseCode, text) => Object.assign(new Error(text), { responseCode });
  const server = new SMTPServer({
    authOptional: !user,
    allowInsecureAuth: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 50,
    onAuth(given, _, done) {
      if (given.username === user && given.password === password) done(null, { user });
      else done(refusal(535, `${given.password} is not the password`));
    },
    onRcptTo({ address }, _, done) {
      const code = relay.refuse(address);
      done(code ? refusal(code, "Not for that recipient") : undefined);
    },
    async onData(stream, { envelope, secure }, done) {
      const raw = await buffer(stream);
      const to = envelope.rcptTo.map((each) => each.address);
      relay.mails.push({
        ...(await simpleParser(raw)),
        raw,
        secure,
        envelope: { from: envelope.mailFrom.address, to },
      });
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.server.address();
  const credentials = user ? `${encodeURIComponent(user)}:${encodeURIComponent(password)}@` : "";
  const relay = {
    port: address.port,
    url: `smtp://${credentials}127.0.0.1:${address.port}`,
    mails: [],
    refuse: (_recipient) => undefined,
    /** Resolves with the first mail that passes the test. */
    waitFor: (test = (_mail) => true) => until(() => relay.mails.find(test)),
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
  return relay;
}
