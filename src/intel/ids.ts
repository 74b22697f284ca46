import { defineIds } from "../store/ids.ts";

export const leakIds = defineIds("leak", "leak");
export const indicatorIds = defineIds("ind", "indicator");
export const blockIds = defineIds("blk", "block");
export const allowanceIds = defineIds("alw", "allowlist entry");
