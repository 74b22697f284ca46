import { duration, oneOf, optional, setting, text } from "../kinds.ts";

export const reports = {
  organisation: setting(optional(text()), null, "A name for the title block of reports, such as your company's."),
  paper: setting(oneOf("a4", "letter"), "a4", "The paper size of PDF reports."),
  timeout: setting(duration, "10m", "A report that takes longer to generate fails."),
  max_age: setting(
    optional(duration),
    null,
    "Remove generated reports after this long, such as `1y`. Unset keeps them.",
  ),
};
