import type { Email } from "../../api/types.ts";
import { href, type Params } from "../../state/router.ts";
import { bytes, country, words } from "../../ui/format.ts";
import { Card, Facts } from "../../ui/layout.tsx";
import { Badge, Foreign, Tags, Time } from "../../ui/text.tsx";

const MAX_ADDRESSES = 10;

/** A value that leads to all emails that share it. */
function shared(name: string, value: string | number | null, text = String(value)) {
  const filter: Params = { [name]: `eq:${value}` };
  return (
    value && (
      <a href={href("/emails", filter)}>
        <Foreign text={text} />
      </a>
    )
  );
}

function listed(addresses: readonly string[]) {
  const more = addresses.length > MAX_ADDRESSES ? ` and ${addresses.length - MAX_ADDRESSES} more` : "";
  return addresses.length > 0 && <Foreign text={addresses.slice(0, MAX_ADDRESSES).join(", ") + more} />;
}

export function Origin({ email }: { readonly email: Email }) {
  const { authentication, antivirus, oddities } = email;
  return (
    <>
      <Card title="Message">
        <Facts
          of={{
            Name: email.from_name && <Foreign text={email.from_name} />,
            From: shared("from", email.from),
            "Reply to": listed(email.reply_to),
            To: listed(email.to),
            Cc: listed(email.cc),
            Honeypot: (
              <a href={href(`/honeypots/${email.honeypot_id}`)}>{listed(email.recipients) || email.honeypot_id}</a>
            ),
            Campaign: email.campaign_id && <a href={href(`/campaigns/${email.campaign_id}`)}>Part of a campaign</a>,
            Sent: email.sent_at && <Time at={email.sent_at} as="minute" />,
            Size: bytes(email.size),
            ClamAV: antivirus.status !== "off" && (
              <>
                <Badge value={antivirus.status} /> <Foreign text={antivirus.detail} />
              </>
            ),
          }}
        />
      </Card>
      <Card title="Authentication and source">
        <div class="authentication">
          {Object.entries(authentication).map(([name, result]) => (
            <div key={name}>
              {name.toUpperCase()} <Badge value={result} />
            </div>
          ))}
        </div>
        {email.imported ? (
          <p class="faint">This message was imported, so it has no envelope.</p>
        ) : (
          <Facts
            of={{
              Address: shared("source_ip", email.source_ip),
              Country: email.country && shared("country", email.country, country(email.country)),
              Network: shared("asn", email.asn, `AS${email.asn}`),
              "Reverse DNS": email.reverse_dns && <Foreign text={email.reverse_dns} />,
              HELO: shared("helo", email.helo),
              Envelope: <Foreign text={email.envelope_from} or="Empty, as in a bounce" />,
              Encryption: email.tls_version ?? "None",
              Oddities: oddities.length > 0 && <Tags values={oddities.map(words)} />,
            }}
          />
        )}
      </Card>
    </>
  );
}
