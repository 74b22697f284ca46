import { defineIds } from "../store/ids.ts";

export const emailIds = defineIds("em", "email");
/** Numbered within their message, from 1. */
export const attachmentIds = defineIds("att", "attachment of this email");
export const campaignIds = defineIds("cmp", "campaign");
