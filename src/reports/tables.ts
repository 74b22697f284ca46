import type { Generated, Selectable } from "kysely";
import type { Tables } from "../store/tables.ts";
import type { DeliveryStatus, Edition, Format, InstanceStatus, ReportStatus, ReportType } from "./vocabulary.ts";

declare module "../store/tables.ts" {
  interface Tables {
    reports: {
      id: Generated<number>;
      name: string;
      description: string;
      type: ReportType;
      status: ReportStatus;
      format: Format;
      template_id: string;
      timezone: string;
      period_start: number | null;
      period_end: number | null;
      schedule: string | null;
      sections: string | null;
      filters: string;
      filter: string;
      recipients: string;
      permissions: string;
      last_run: number | null;
      next_run: number | null;
      created_at: number;
      updated_at: number;
    };
    report_instances: {
      id: Generated<number>;
      report_id: number;
      status: InstanceStatus;
      attempts: Generated<number>;
      error: string | null;
      needs: Generated<string>;
      full_size: Generated<number>;
      plain_size: Generated<number>;
      created_at: number;
      generated_at: number;
      delivery_status: DeliveryStatus | null;
      recipients: string;
      undelivered: string;
      delivery_attempts: Generated<number>;
      delivery_due: number | null;
      delivery_error: string | null;
      delivered_at: number | null;
      job: string;
      letter: string | null;
    };
    report_chunks: { id: Generated<number>; instance_id: number; edition: Edition; content: Uint8Array };
    report_templates: {
      id: Generated<number>;
      name: string;
      description: string;
      sections: string;
      format: Format;
      theme: string;
      created_at: number;
    };
  }
}

export type ReportRow = Selectable<Tables["reports"]>;
export type InstanceRow = Selectable<Tables["report_instances"]>;
export type TemplateRow = Selectable<Tables["report_templates"]>;
