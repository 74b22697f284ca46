import { defineIds } from "../store/ids.ts";

export const reportIds = defineIds("rpt", "report");
export const instanceIds = defineIds("inst", "report instance");
export const templateIds = defineIds("tpl", "custom template");
