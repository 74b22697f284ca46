import { categories } from "../../../scoring/verdict.ts";
import type { Email } from "../../api/types.ts";
import { Meter } from "../../ui/figures.tsx";
import { number, words } from "../../ui/format.ts";
import { Notice } from "../../ui/states.tsx";
import { Defanged } from "../../ui/text.tsx";

type Findings = Email["findings"];

const meanings = {
  malware: ["This is malware", "It carries or links to something that can take over a computer."],
  phishing: ["This is phishing", "It tries to trick its reader into giving up a password, money or data."],
  spam: ["This is spam", "It is unwanted bulk mail."],
  clean: ["This looks clean", "Nothing in it adds up to a threat."],
  unknown: ["No verdict", "No threat was found in the part that could be read."],
};

const SHOWN = 4;

export function VerdictCard({ email }: { readonly email: Email }) {
  const { threat_type: type } = email;
  const [headline, meaning] = meanings[type];
  // What decided the verdict comes first.
  const findings = email.findings.toSorted(
    (a, b) => Number(b.category === type) - Number(a.category === type) || b.points - a.points,
  );
  return (
    <section class={`card verdict ${type}`} aria-label="Verdict">
      <div class="summary">
        <div class="score">
          <strong>{email.threat_score}</strong>
          <small>of 100</small>
        </div>
        <div>
          <h2>
            {headline} {email.severity !== "none" && <small>{words(email.severity)} severity</small>}
          </h2>
          <p>{meaning}</p>
        </div>
        <dl>
          {categories.map((category) => (
            <div key={category}>
              <dt>{words(category)}</dt>
              <dd>
                <Meter share={email[`${category}_score`] / 100} series={category} />
                <b>{email[`${category}_score`]}</b>
              </dd>
            </div>
          ))}
        </dl>
      </div>
      {email.label && <Notice tone="info">It was labelled {email.label}, which overrules the findings.</Notice>}
      {email.analysis === "partial" && <Notice>Part of this message could not be read, so it may hold more.</Notice>}
      {findings.length > 0 && <FindingList findings={findings.slice(0, SHOWN)} />}
      {findings.length > SHOWN && (
        <details class="more">
          <summary>{findings.length - SHOWN} more</summary>
          <FindingList findings={findings.slice(SHOWN)} />
        </details>
      )}
    </section>
  );
}

function FindingList({ findings }: { readonly findings: Findings }) {
  return (
    <ul class="findings" aria-label="Findings">
      {findings.map(({ code, category, points, description, evidence }, at) => (
        <li key={at}>
          <b class={points < 0 ? "clean" : category} title={`Points on the ${category} score`}>
            {points > 0 && "+"}
            {number(points)}
          </b>
          <div>
            <p>{description}</p>
            {evidence && <Defanged text={evidence} />}
          </div>
          <small>{code}</small>
        </li>
      ))}
    </ul>
  );
}
