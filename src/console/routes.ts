// Every page, once: the menu and the router are both made from this.
import type { ComponentType } from "preact";
import type { Permission } from "./api/types.ts";
import { Account } from "./pages/admin/account.tsx";
import { AuditLog } from "./pages/admin/audit-log.tsx";
import { Keys } from "./pages/admin/keys.tsx";
import { StatusPage } from "./pages/admin/status.tsx";
import { Users } from "./pages/admin/users.tsx";
import { Dashboard } from "./pages/dashboard/dashboard.tsx";
import { EmailPage } from "./pages/email/email.tsx";
import { Emails } from "./pages/emails/emails.tsx";
import { HoneypotPage } from "./pages/honeypots/honeypot.tsx";
import { Honeypots } from "./pages/honeypots/honeypots.tsx";
import { CampaignPage } from "./pages/intel/campaign.tsx";
import { Campaigns } from "./pages/intel/campaigns.tsx";
import { Feeds } from "./pages/intel/feeds.tsx";
import { IndicatorPage } from "./pages/intel/indicator.tsx";
import { Indicators } from "./pages/intel/indicators.tsx";
import { LeakPage } from "./pages/intel/leak.tsx";
import { Leaks } from "./pages/intel/leaks.tsx";
import { ReportPage } from "./pages/reports/report.tsx";
import { Reports } from "./pages/reports/reports.tsx";
import { Templates } from "./pages/reports/templates.tsx";
import { WebhookPage } from "./pages/webhooks/webhook.tsx";
import { Webhooks } from "./pages/webhooks/webhooks.tsx";
import type { IconName } from "./ui/icon.tsx";

type View = ComponentType<{ readonly id: string }>;

interface Section {
  readonly path: string;
  readonly label: string;
  readonly icon: IconName;
  readonly needs?: Permission;
  readonly All: View;
  /** The page at `path/{id}`. */
  readonly One?: View;
}

export const menu: Readonly<Record<string, readonly Section[]>> = {
  Traps: [
    { path: "/", label: "Dashboard", icon: "dashboard", needs: "reports:read", All: Dashboard },
    { path: "/emails", label: "Emails", icon: "mail", needs: "emails:read", All: Emails, One: EmailPage },
    {
      path: "/honeypots",
      label: "Honeypots",
      icon: "drop",
      needs: "honeypots:read",
      All: Honeypots,
      One: HoneypotPage,
    },
  ],
  Intelligence: [
    { path: "/campaigns", label: "Campaigns", icon: "layers", needs: "emails:read", All: Campaigns, One: CampaignPage },
    { path: "/leaks", label: "Leaks", icon: "unlock", needs: "emails:read", All: Leaks, One: LeakPage },
    {
      path: "/indicators",
      label: "Indicators",
      icon: "target",
      needs: "emails:read",
      All: Indicators,
      One: IndicatorPage,
    },
  ],
  Output: [
    { path: "/feeds", label: "Feeds", icon: "feed", needs: "feeds:read", All: Feeds, One: Feeds },
    { path: "/reports", label: "Reports", icon: "report", needs: "reports:read", All: Reports, One: ReportPage },
    { path: "/webhooks", label: "Webhooks", icon: "bolt", needs: "webhooks:manage", All: Webhooks, One: WebhookPage },
  ],
  System: [
    { path: "/users", label: "Users", icon: "users", needs: "admin", All: Users },
    { path: "/keys", label: "API keys", icon: "key", needs: "admin", All: Keys },
    { path: "/audit-log", label: "Audit log", icon: "history", needs: "admin", All: AuditLog },
    { path: "/status", label: "Status", icon: "pulse", needs: "metrics:read", All: StatusPage },
  ],
};

const sections: readonly Section[] = [
  ...Object.values(menu).flat(),
  { path: "/templates", label: "Report templates", icon: "report", needs: "reports:read", All: Templates },
  { path: "/account", label: "Account", icon: "users", All: Account },
];

export function matchRoute(path: string) {
  // The id goes into API paths, so it is one plain word.
  const [, base, id = ""] = /^(\/[\w-]*)(?:\/(\w+))?$/.exec(path) ?? [];
  const section = sections.find((each) => each.path === base);
  const View = id ? section?.One : section?.All;
  return section && View && { ...section, View, id };
}
