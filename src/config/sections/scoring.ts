import { integer, list, map, oneOf, optional, setting, shape, text } from "../kinds.ts";

const points = integer(-100, 100);

const customRule = shape({
  name: text("a name of lower-case letters, digits and underscores", (value) => /^[a-z0-9_]{1,60}$/.test(value)),
  field: text(),
  pattern: text(),
  points,
  category: optional(oneOf("spam", "phishing", "malware")),
  description: optional(text()),
});

export const scoring = {
  protected_domains: setting(list(text()), [], "Your own domains. Mail that imitates one of them is flagged."),
  protected_names: setting(
    list(text()),
    [],
    "Full names of colleagues. Mail that uses one from outside the protected domains is flagged.",
  ),
  weights: setting(map(points), {}, "Points for rules, by code, in place of the shipped ones. 0 turns a rule off."),
  custom_rules: setting(
    list(customRule),
    [],
    "Your own rules, each with a `name`, a `field`, an RE2 `pattern` and `points`; `category` and `description` are optional.",
  ),
};
