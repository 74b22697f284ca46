import { list, setting, text } from "../kinds.ts";

export const scoring = {
  protected_domains: setting(list(text()), [], "Your own domains. Mail that imitates one of them is flagged."),
};
