// The admin's own mail relay: the only way that Sundew sends mail. Its errors never hold the password.
import { hostname as machineName } from "node:os";
import { unescape as percentDecoded } from "node:querystring";
import type { Transporter } from "nodemailer";
import { codeOf, Failure, messageOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";

export interface Mail {
  readonly to: readonly string[];
  readonly subject: string;
  readonly text: string;
  readonly html?: string;
  readonly attachments?: readonly {
    readonly filename: string;
    readonly content: Buffer;
    readonly contentType: string;
  }[];
}

/** Both calls reject with a RelayError. */
export interface Relay {
  /** Resolves once the relay has taken the mail for at least one recipient. */
  send(mail: Mail): Promise<{ rejected: string[] }>;
  /** Connects and signs in, and sends nothing. */
  verify(): Promise<void>;
}

export class RelayError extends Failure {
  /** The relay refused this mail for good. A fault in the set-up is not permanent, since the admin can fix it. */
  readonly permanent: boolean;

  constructor(message: string, permanent: boolean) {
    super("unavailable", message);
    this.permanent = permanent;
  }
}

/** Null when `outbound.smtp_url` is not set. */
export function createRelay({ outbound, smtp }: Settings): Relay | null {
  if (!outbound.smtp_url) return null;
  const url = new URL(outbound.smtp_url);
  const [user, pass] = [percentDecoded(url.username), percentDecoded(url.password)];
  const from = outbound.from ?? (user.includes("@") ? user : `sundew@${smtp.hostname ?? machineName()}`);
  let transport: Promise<Transporter> | undefined;

  async function use<T>(work: (transporter: Transporter) => Promise<T>): Promise<T> {
    transport ??= import("nodemailer").then(({ createTransport }) =>
      createTransport({
        host: url.hostname.replace(/^\[|\]$/g, ""),
        port: Number(url.port) || (url.protocol === "smtps:" ? 465 : 587),
        secure: url.protocol === "smtps:",
        auth: user ? { user, pass } : undefined,
        ...tlsOptions(outbound.tls, url),
        connectionTimeout: outbound.timeout,
        greetingTimeout: outbound.timeout,
        socketTimeout: outbound.timeout,
        dnsTimeout: outbound.timeout,
        disableFileAccess: true,
        disableUrlAccess: true,
      }),
    );
    try {
      return await work(await transport);
    } catch (error) {
      throw explain(error, url.host, pass ? [pass, url.password, ...base64Forms(user, pass)] : []);
    }
  }

  return {
    verify: () => use(async (transporter) => void (await transporter.verify())),
    send: ({ to, subject, text, html, attachments = [] }) =>
      use(async (transporter) => {
        const sent = await transporter.sendMail({
          from,
          // As text, one recipient with a comma in it would be read as two.
          to: to.map((address) => ({ name: "", address })),
          subject,
          text,
          html,
          attachments: attachments.map(({ filename, content, contentType }) => ({ filename, content, contentType })),
          // RFC 3834 §5: no holiday notice should come back.
          headers: { "Auto-Submitted": "auto-generated" },
        });
        return { rejected: sent.rejected ?? [] };
      }),
  };
}

function tlsOptions(mode: Settings["outbound"]["tls"], { hostname }: URL) {
  const onThisMachine = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const verified = mode === "verify" || (mode === "auto" && !onThisMachine);
  return {
    requireTLS: verified || mode === "unverified",
    ignoreTLS: mode === "off",
    tls: { rejectUnauthorized: verified },
  };
}

/** A relay may quote the AUTH command that it refuses (RFC 4616 §2 for PLAIN; LOGIN sends the password alone). */
function base64Forms(user: string, pass: string): string[] {
  return [`\0${user}\0${pass}`, pass].map((each) => Buffer.from(each).toString("base64"));
}

const advice: Readonly<Record<string, string>> = {
  EAUTH: "Check the user name and password in outbound.smtp_url.",
  ETLS: "If this relay has no TLS, set outbound.tls to off.",
};

function explain(error: unknown, host: string, secrets: readonly string[]): RelayError {
  const cause = secrets.reduce((text, secret) => text.replaceAll(secret, "***"), messageOf(error)).replace(/\s+/g, " ");
  const { responseCode = 0 } = error as { responseCode?: number };
  // RFC 4954 §6: 530 asks for a sign-in, which is a matter of the set-up.
  const permanent = ["EENVELOPE", "EMESSAGE"].includes(codeOf(error)) && responseCode >= 500 && responseCode !== 530;
  const fix = /certificate/i.test(cause)
    ? "Name its authority in NODE_EXTRA_CA_CERTS, or set outbound.tls to unverified."
    : advice[codeOf(error)];
  return new RelayError(
    [`The relay ${host} failed: ${cause.replace(/\.$/, "")}.`, fix ?? []].flat().join(" "),
    permanent,
  );
}
