export const plans = ["free", "pro", "enterprise"] as const;
export type Plan = (typeof plans)[number];

export const windows = ["per_minute", "per_hour", "per_day"] as const;

/** 0 means unlimited. */
export type RateLimit = Readonly<Record<(typeof windows)[number], number>>;

export const limitsOfPlan: Readonly<Record<Plan, RateLimit>> = {
  free: { per_minute: 60, per_hour: 1000, per_day: 10_000 },
  pro: { per_minute: 300, per_hour: 5000, per_day: 50_000 },
  enterprise: { per_minute: 0, per_hour: 0, per_day: 0 },
};

/** Endpoints that cost more than the rest. Their limits, by the minute, come on top of the key's own. */
export const families: readonly {
  readonly name: string;
  readonly paths: RegExp;
  readonly perMinute: Readonly<Record<Plan, number>>;
}[] = [
  { name: "analytics", paths: /^\/api\/v1\/analytics(\/|$)/, perMinute: { free: 100, pro: 1000, enterprise: 0 } },
  { name: "reports", paths: /^(\/api)?\/v1\/reports(\/|$)/, perMinute: { free: 50, pro: 500, enterprise: 0 } },
];
