// What both the server and the CLI's commands work on.
import { analyticsStep } from "../analytics/step.ts";
import type { Settings } from "../config/settings.ts";
import { alertsStep } from "../emails/alerts.ts";
import { intelStep } from "../intel/step.ts";
import { type Analysers, createAnalysers } from "../pipeline/analysers.ts";
import { createLedger, type Ledger } from "../pipeline/ledger.ts";
import { loadLearned } from "../pipeline/model.ts";
import { checkScoringSettings } from "../scoring/check-settings.ts";
import { openStore, type Store } from "../store/store.ts";

export interface Core {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  /** No process starts before the first job. */
  readonly analysers: Analysers;
  close(): Promise<void>;
}

export function openCore(settings: Settings, options: { serving?: boolean } = {}): Core {
  checkScoringSettings(settings.scoring);
  const store = openStore(settings.data_dir, options);
  // Alerts come after intel, since they carry the campaign that it assigns.
  const ledger = createLedger([intelStep(settings), analyticsStep(), alertsStep(settings)]);
  const analysers = createAnalysers(settings, loadLearned(store));
  return {
    settings,
    store,
    ledger,
    analysers,
    async close() {
      analysers.stop();
      await store.close();
    },
  };
}
