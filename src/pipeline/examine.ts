// Takes one message through the analysis processes. Whatever the message does to them, this ends with an analysis.
import type { Settings } from "../config/settings.ts";
import type { Envelope } from "../message/envelope.ts";
import { type Facts, noAntivirus, noFacts } from "../scoring/facts.ts";
import { Defeated } from "./analyser.ts";
import type { Analysers } from "./analysers.ts";
import { type Analysis, partialAnalysis } from "./analysis.ts";
import { scanWithClamd } from "./clamd.ts";
import { type Mail, rawOf } from "./mail.ts";

/** A message is tried among other mail and then alone. A restart repeats the lone try, but only so often. */
const MAX_RETRIES = 3;

export interface Attempts {
  /** The lone tries that were begun before a restart. */
  readonly retries: number;
  /** Called before a retry, to note it where it outlives this process. */
  onRetry?(reason: string): Promise<unknown>;
}

export async function gatherFacts(
  settings: Settings,
  analysers: Analysers,
  mail: Mail,
  envelope: Envelope | null,
): Promise<Facts> {
  const trace = async () => {
    if (!envelope || !(settings.dns.enabled || settings.smtp.trusted_relays.length > 0)) return {};
    return analysers
      .run("trace", mail, envelope)
      .catch((error: unknown) => {
        // Another message may have ended the process, so this one gets a second chance.
        if (error instanceof Defeated) return analysers.run("trace", mail, envelope);
        throw error;
      })
      .catch(orElse({}));
  };
  const scan = async () => {
    if (!settings.clamav.socket) return noAntivirus;
    return scanWithClamd(settings.clamav, await rawOf(mail));
  };
  const [traced, antivirus] = await Promise.all([trace(), scan()]);
  return { ...noFacts, envelope, ...traced, antivirus };
}

export async function examine(
  analysers: Analysers,
  mail: Mail,
  facts: Facts,
  attempts: Attempts = { retries: 0 },
): Promise<Analysis> {
  let reason = "It was being analysed when Sundew stopped.";
  for (let attempt = Math.min(attempts.retries, 1); attempt < 2 && attempts.retries < MAX_RETRIES; attempt++) {
    if (attempt > 0) await attempts.onRetry?.(reason);
    try {
      return await (attempt === 0 ? analysers.run : analysers.runAlone)("analyse", mail, facts);
    } catch (error) {
      if (!(error instanceof Defeated)) throw error;
      reason = error.message;
    }
  }
  return partialAnalysis(await analysers.runAlone("heading", mail, facts).catch(orElse(null)), facts, reason);
}

function orElse<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof Defeated) return fallback;
    throw error;
  };
}
