// The API's own shapes. Only their types are imported, so none of the server's code reaches the browser.
import type { Static } from "typebox";
import type { auditList } from "../../access/audit-log.ts";
import type * as users from "../../access/user-shapes.ts";
import type * as analytics from "../../analytics/shapes.ts";
import type * as deliveries from "../../events/delivery-shapes.ts";
import type * as generation from "../../honeypots/generate-routes.ts";
import type * as feeds from "../../intel/feeds/routes.ts";
import type * as reports from "../../reports/shapes.ts";

export type { ApiKey, IssuedKey, KeyChanges } from "../../access/key-shapes.ts";
export type { NewUser, User } from "../../access/user-shapes.ts";
export type { Attachment, Email, EmailSummary } from "../../emails/shapes.ts";
export type { Delivery } from "../../events/delivery-shapes.ts";
export type { SavedWebhook, Webhook, WebhookChanges } from "../../events/shapes.ts";
export type { Honeypot, HoneypotChanges } from "../../honeypots/shapes.ts";
export type { Permission } from "../../http/caller.ts";
export type { Page } from "../../http/list/page.ts";
export type { Campaign, CampaignDetail } from "../../intel/campaigns/shapes.ts";
export type { Allowance, Block, BlockOutcome, FeedEvidence } from "../../intel/feeds/shapes.ts";
export type { Indicator } from "../../intel/indicators/shapes.ts";
export type { Leak, LeakDetail } from "../../intel/leaks/shapes.ts";
export type { Status } from "../../operations/shapes.ts";
export type { Instance, NewReport, OnDemand, Report } from "../../reports/shapes.ts";
export type { NewTemplate, Template } from "../../reports/template-shapes.ts";

export type AuditEntry = Static<typeof auditList.shape>;
export type CurrentUser = Static<typeof users.CurrentUser>;
export type Distribution = Static<typeof analytics.Distribution>;
export type Feed = Static<typeof feeds.Feed>;
export type GeneratedHoneypots = Static<typeof generation.Generated>;
export type Geographic = Static<typeof analytics.Geographic>;
export type HoneypotFigures = Static<typeof analytics.HoneypotFigures>;
export type ImportedHoneypots = Static<typeof generation.Imported>;
export type Overview = Static<typeof analytics.Overview>;
export type SavedReport = Static<typeof reports.SavedReport>;
export type StartedReport = Static<typeof reports.Started>;
export type TestResult = Static<typeof deliveries.TestResult>;
export type Timeseries = Static<typeof analytics.Timeseries>;
