import type {} from "../store/tables.ts";

declare module "../store/tables.ts" {
  interface Tables {
    warnings: { problem: string; status: "warning" | "failed"; seen_at: number };
    disk_samples: { taken_at: number; room: number };
  }
}
