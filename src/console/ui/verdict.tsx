import type { EmailSummary } from "../api/types.ts";
import { words } from "./format.ts";
import { Badge } from "./text.tsx";

export function Verdict({ of }: { readonly of: Pick<EmailSummary, "threat_type" | "threat_score"> }) {
  return (
    <Badge value={of.threat_type}>
      {words(of.threat_type)} <b>{of.threat_score}</b>
    </Badge>
  );
}
