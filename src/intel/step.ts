import type { Settings } from "../config/settings.ts";
import type { Step } from "../pipeline/steps.ts";
import { openBatch } from "./batch.ts";
import { groupMessages, recountCampaigns, ungroupMessages } from "./campaigns/grouping.ts";
import { createSeedIndex } from "./campaigns/seed-index.ts";
import { noteFeedChange } from "./feeds/changes.ts";
import { recordEvidence } from "./feeds/evidence.ts";
import { catalogue, uncatalogue } from "./indicators/catalogue.ts";
import { trackLeaks, untrackLeaks } from "./leaks/tracking.ts";
import { watchVolume } from "./patterns/burst.ts";
import { countTries, watchCatchAlls } from "./patterns/harvest.ts";

/** A revision is dealt with wholly in `record`, which sees both verdicts, so that nothing loses its id on the way. */
export function intelStep(settings: Settings): Step {
  const seeds = createSeedIndex();
  const countTry = countTries(settings.intel.harvest_addresses);
  return {
    warmUp: seeds.catchUp,
    record(tx, entries, cause) {
      const batch = openBatch(tx, settings);
      if (cause === "capture" || cause === "import") {
        groupMessages(batch, seeds, entries);
        trackLeaks(batch, entries);
        watchVolume(batch, entries);
        watchCatchAlls(batch, countTry, entries);
        noteFeedChange(tx, "added");
      } else {
        recountCampaigns(tx, entries);
        noteFeedChange(tx, "revised");
      }
      const { catalogued, index } = catalogue(batch, entries);
      recordEvidence(batch, catalogued);
      index();
    },
    retract(tx, entries, cause) {
      if ((cause !== "delete" && cause !== "retention") || entries.length === 0) return;
      const batch = openBatch(tx, settings);
      ungroupMessages(tx, entries);
      untrackLeaks(batch, entries, cause);
      noteFeedChange(tx, "revised");
      uncatalogue(batch, entries);
    },
  };
}
