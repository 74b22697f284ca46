// The list and analytics calls that are timed, in the groups that their targets apply to.
const day = (ago) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
const idAt = (n) => `em_${String(n).padStart(10, "0")}`;
const emails = (queries) => queries.map((query) => `GET /v1/emails?${query}`);
const sortable =
  "id created_at updated_at received_at sent_at threat_score malware_score spam_score phishing_score email subject size";

export function queriesFor(size) {
  return {
    "Emails, one sort": emails(sortable.split(" ").flatMap((field) => [`sort=${field}`, `sort=${field}:desc`])),
    "Emails, one indexed filter": emails([
      "threat_score=gte:50",
      "threat_score=lt:100",
      "malware_score=gt:0",
      "spam_score=gte:90",
      "phishing_score=in:0,100",
      "threat_type=phishing",
      "threat_type=ne:spam",
      "threat_type=in:spam,phishing",
      "severity=gte:high",
      "date_range=24h",
      "date_range=30d",
      "date_range=365d",
      `date_range=${day(200)},${day(100)}`,
      `received_at=lt:${day(300)}`,
      `sent_at=gte:${day(7)}`,
      "honeypot_id=hp_0000000001",
      "honeypot_id=hp_0000009001",
      "campaign_id=cmp_0000000001",
      "from=0@sender0.test",
      "subject=Hello",
      "source_ip=23.0.0.0",
      "country=AA",
      "country=null",
      "spf=fail",
      "tls=true",
      "analysis=partial",
      "attachment_count=gt:0",
    ]),
    "Polling with id=gt:": emails([`id=gt:${idAt(size)}`, `id=gt:${idAt(size - 50)}`, `id=gt:${idAt(1)}`]),
    Analytics: ["24h", "30d", "365d"].flatMap((period) =>
      [
        "overview?",
        "threat-distribution?group_by=type&",
        "threat-distribution?group_by=score&",
        "geographic?",
        "honeypots?",
        "honeypots?honeypot_id=hp_0000000001&",
        "timeseries?metric=total_emails&",
        "timeseries?metric=detection_rate&interval=day&timezone=Asia/Kathmandu&",
      ].map((call) => `GET /api/v1/analytics/${call}period=${period}`),
    ),
    "Other lists, one filter or sort": [
      "honeypots?sort=email:desc",
      "honeypots?email_address=contains:99",
      "campaigns?sort=email_count:desc",
      "campaigns?sort=last_seen:desc",
      "indicators?value=23.0.0.0",
      "indicators?type=url",
      "indicators?sort=last_seen:desc",
      "leaks?status=open",
      "audit-log?sort=id:desc",
    ].map((call) => `GET /v1/${call}`),
    "Any other list call": [
      ...emails([
        "q=account",
        "q=the&sort=id:desc",
        "subject=contains:invoice",
        "subject=contains:über",
        "subject=regex:(?i)inv.ice",
        "subject=regex:zyx$",
        "from=contains:bank&sort=received_at:desc",
        "from_name=Support",
        "helo=mx7.test",
        "message_id=<none@sender.test>",
        "to=trap9001@honey.test",
        "recipients=trap9001@honey.test",
        "threat_type=spam&country=AA&sort=threat_score:desc",
        "date_range=30d&threat_score=gte:50&sort=received_at:desc",
        "date_range=365d&sort=id:desc",
        "threat_score=gte:50&sort=subject",
        "sort=threat_score:desc,received_at",
        `sort=subject&page=${size / 50}`,
      ]),
      "GET /v1/indicators?value=contains:login",
      "GET /v1/campaigns?subject=contains:account",
    ],
  };
}
