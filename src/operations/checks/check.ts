// A check looks at one part of the set-up. It changes nothing, and whatever it finds wrong comes with what to do.
import { messageOf } from "../../config/failure.ts";

const titles = {
  honeypots: "Honeypots",
  mx: "MX record",
  listener: "SMTP listener",
  certificate: "SMTP certificate",
  https_certificate: "HTTPS certificate",
  pipeline: "Test message",
  resolver: "DNS resolver",
  silence: "Arriving mail",
  source_addresses: "Source addresses",
  backlog: "Backlog",
  disk: "Disk space",
  relay: "Outbound relay",
  clamav: "ClamAV",
  geoip: "GeoIP data",
  backup: "Backup",
  retention: "Retention",
} as const;

export type CheckId = keyof typeof titles;
/** In the order in which they are shown. */
export const checkIds = Object.keys(titles) as CheckId[];
export const checkStatuses = ["ok", "warning", "failed", "skipped", "pending"] as const;

export interface Outcome {
  readonly status: (typeof checkStatuses)[number];
  readonly summary: string;
  readonly fix: string | null;
  readonly subject?: string;
}

export interface Check extends Omit<Outcome, "subject"> {
  readonly id: CheckId;
  readonly title: string;
  readonly subject: string | null;
  readonly checked_at: string | null;
}

export type Probe = () => Outcome | Outcome[] | Promise<Outcome | Outcome[]>;
export type Probes = Partial<Record<CheckId, Probe>>;

export const ok = (summary: string): Outcome => ({ status: "ok", summary, fix: null });
export const skipped = (summary: string, fix: string | null = null): Outcome => ({ status: "skipped", summary, fix });
export const warning = (summary: string, fix: string): Outcome => ({ status: "warning", summary, fix });
export const failed = (summary: string, fix: string): Outcome => ({ status: "failed", summary, fix });

function checkOf(id: CheckId, { subject, ...outcome }: Outcome): Check {
  const checked_at = outcome.status === "pending" ? null : new Date().toISOString();
  return { id, title: titles[id], subject: subject ?? null, ...outcome, checked_at };
}

export function pendingCheck(id: CheckId): Check {
  return checkOf(id, { status: "pending", summary: "Not checked yet.", fix: null });
}

/** Never rejects. */
export async function runProbe(id: CheckId, probe: Probe): Promise<Check[]> {
  try {
    return [await probe()].flat().map((outcome) => checkOf(id, outcome));
  } catch (error) {
    return [checkOf(id, failed(messageOf(error), "Correct that, and run `sundew doctor`."))];
  }
}

export function entriesOf(probes: Probes): [CheckId, Probe][] {
  return checkIds.flatMap((id): [CheckId, Probe][] => (probes[id] ? [[id, probes[id]]] : []));
}

export async function runProbes(probes: Probes): Promise<Check[]> {
  return (await Promise.all(entriesOf(probes).map(([id, probe]) => runProbe(id, probe)))).flat();
}

export function worstOf(checks: readonly Check[]): "ok" | "warning" | "failed" {
  return (["failed", "warning"] as const).find((status) => checks.some((check) => check.status === status)) ?? "ok";
}
