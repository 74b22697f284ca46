import { exportTypes } from "../analytics/export-formats.ts";
import type { Permission } from "../http/caller.ts";

export const reportTypes = [
  "daily_digest",
  "weekly_summary",
  "monthly_analysis",
  "executive_summary",
  "compliance_report",
  "incident_report",
  "custom",
] as const;
export type ReportType = (typeof reportTypes)[number];

export const sectionIds = [
  "executive_summary",
  "email_analysis",
  "threat_breakdown",
  "top_threats",
  "geographic_analysis",
  "honeypot_performance",
  "sender_analysis",
  "malware_analysis",
  "trend_analysis",
  "recommendations",
] as const;
export type SectionId = (typeof sectionIds)[number];

/** Sections that come with a type of report, whichever others are chosen. */
export const extraIds = ["timeline", "indicators", "retention", "access", "audit"] as const;
export type ExtraId = (typeof extraIds)[number];

export const formats = ["pdf", "csv", "json", "xlsx"] as const;
export type Format = (typeof formats)[number];

export const contentTypes: Readonly<Record<Format, string>> = { pdf: "application/pdf", ...exportTypes };

export const instanceStatuses = ["generating", "completed", "failed"] as const;
export type InstanceStatus = (typeof instanceStatuses)[number];

export const reportStatuses = ["active", "paused", ...instanceStatuses] as const;
export type ReportStatus = (typeof reportStatuses)[number];

export const deliveryStatuses = ["pending", "sent", "failed"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

/** The permissions that add to what a report shows. */
export const clearances = ["emails:read", "admin"] as const satisfies readonly Permission[];
export type Clearance = (typeof clearances)[number];

/** `full` is all that its author may see, `plain` what `reports:read` alone allows, and `mail` is `full` masked. */
export type Edition = "full" | "plain" | "mail";
