import { optional, setting, text } from "../kinds.ts";

export const geoip = {
  country_file: setting(optional(text()), null, "An MMDB file of countries, in place of the bundled one."),
  asn_file: setting(optional(text()), null, "An MMDB file of autonomous systems. Unset means no ASN is recorded."),
};
