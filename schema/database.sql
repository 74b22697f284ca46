CREATE TABLE allowlist (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  value TEXT NOT NULL UNIQUE,
  note TEXT,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE analyses (
  message_id INTEGER PRIMARY KEY,
  antivirus TEXT NOT NULL,
  header_message_id TEXT,
  to_addresses TEXT NOT NULL,
  cc_addresses TEXT NOT NULL,
  reply_to_addresses TEXT NOT NULL,
  -- The verdict with its findings, the links and the authentication results, as src/pipeline/details.ts packs them.
  details BLOB NOT NULL
) STRICT;

CREATE INDEX analyses_unscanned ON analyses (message_id) WHERE antivirus = 'pending';

CREATE TABLE api_keys (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  user_id INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  secret_sha256 BLOB NOT NULL UNIQUE,
  prefix TEXT NOT NULL,
  permissions TEXT NOT NULL,
  plan TEXT NOT NULL,
  per_minute INTEGER NOT NULL,
  per_hour INTEGER NOT NULL,
  per_day INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  last_used_at INTEGER,
  expires_at INTEGER
) STRICT;

CREATE TABLE attachments (
  message_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  filename TEXT,
  content_type TEXT NOT NULL,
  detected_type TEXT,
  size INTEGER NOT NULL,
  sha256 TEXT NOT NULL,
  inline INTEGER NOT NULL,
  PRIMARY KEY (message_id, position)
) STRICT, WITHOUT ROWID;

CREATE INDEX attachments_sha256 ON attachments (sha256);

CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  created_at INTEGER NOT NULL,
  via TEXT NOT NULL,
  actor TEXT NOT NULL,
  user_id INTEGER,
  key_id INTEGER,
  ip TEXT,
  action TEXT NOT NULL,
  target TEXT,
  details TEXT NOT NULL
) STRICT;

CREATE INDEX audit_log_created ON audit_log (created_at);

CREATE TABLE blocks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  value TEXT NOT NULL UNIQUE,
  note TEXT,
  campaign_id INTEGER,
  created_by TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX blocks_campaign ON blocks (campaign_id) WHERE campaign_id IS NOT NULL;

CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  seed_id INTEGER NOT NULL,
  subject TEXT NOT NULL,
  status TEXT NOT NULL,
  notes TEXT,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  message_count INTEGER NOT NULL,
  email_count INTEGER NOT NULL,
  -- Its emails of each threat type.
  malware INTEGER NOT NULL,
  phishing INTEGER NOT NULL,
  spam INTEGER NOT NULL,
  -- pattern.detected has been raised.
  announced INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX campaigns_last_seen ON campaigns (last_seen);

CREATE INDEX campaigns_size ON campaigns (email_count);

CREATE TABLE counts (
  dimension TEXT NOT NULL,
  minutes INTEGER NOT NULL,
  start INTEGER NOT NULL,
  key TEXT NOT NULL,
  emails INTEGER NOT NULL,
  malware INTEGER NOT NULL,
  phishing INTEGER NOT NULL,
  spam INTEGER NOT NULL,
  score_sum INTEGER NOT NULL,
  PRIMARY KEY (dimension, minutes, start, key)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER deliveries_added AFTER INSERT ON deliveries BEGIN
  UPDATE webhooks SET pending = pending + (new.status = 'pending'), failed = failed + (new.status = 'failed')
  WHERE id = new.webhook_id;
END;

CREATE TRIGGER deliveries_changed AFTER UPDATE OF status ON deliveries WHEN new.status != old.status BEGIN
  UPDATE webhooks SET
    pending = pending + (new.status = 'pending') - (old.status = 'pending'),
    failed = failed + (new.status = 'failed') - (old.status = 'failed')
  WHERE id = new.webhook_id;
END;

CREATE TRIGGER deliveries_removed AFTER DELETE ON deliveries WHEN old.status != 'delivered' BEGIN
  UPDATE webhooks SET pending = pending - (old.status = 'pending'), failed = failed - (old.status = 'failed')
  WHERE id = old.webhook_id;
END;

CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- No foreign key: the deliveries of a deleted webhook are removed in slices.
  webhook_id INTEGER NOT NULL,
  event_id INTEGER NOT NULL,
  event_type TEXT NOT NULL,
  status TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  -- When it took its status.
  since INTEGER NOT NULL,
  -- The time of a retry. Before the first attempt it is a rank: -1 for patterns and warnings, 0 for emails.
  due_at INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  attempted_at INTEGER,
  duration_ms INTEGER,
  response_status INTEGER,
  response_body TEXT,
  error TEXT,
  -- It went out as part of a summary.
  folded INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at) WHERE status = 'pending';

CREATE INDEX deliveries_event ON deliveries (event_id);

CREATE INDEX deliveries_failed ON deliveries (webhook_id, status) WHERE status = 'failed';

CREATE INDEX deliveries_status ON deliveries (webhook_id, status, since);

CREATE INDEX deliveries_webhook ON deliveries (webhook_id);

CREATE TABLE disk_samples (
  taken_at INTEGER PRIMARY KEY,
  room INTEGER NOT NULL
) STRICT;

CREATE TABLE emails (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  message_id INTEGER NOT NULL,
  -- No foreign key: emails outlive their honeypot.
  honeypot_id INTEGER NOT NULL,
  campaign_id INTEGER,
  received_at INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  sent_at INTEGER,
  size INTEGER NOT NULL,
  imported INTEGER NOT NULL,
  threat_score INTEGER NOT NULL,
  spam_score INTEGER NOT NULL,
  phishing_score INTEGER NOT NULL,
  malware_score INTEGER NOT NULL,
  threat_type TEXT NOT NULL,
  severity TEXT NOT NULL,
  analysis TEXT NOT NULL,
  label TEXT,
  attachment_count INTEGER NOT NULL,
  country TEXT COLLATE NOCASE,
  asn INTEGER,
  spf TEXT NOT NULL,
  dkim TEXT NOT NULL,
  dmarc TEXT NOT NULL,
  source_ip TEXT,
  source_port INTEGER,
  tls_version TEXT,
  helo TEXT COLLATE NOCASE,
  envelope_from TEXT COLLATE NOCASE,
  from_address TEXT NOT NULL COLLATE NOCASE,
  from_name TEXT NOT NULL,
  subject TEXT NOT NULL,
  recipients TEXT NOT NULL
) STRICT;

CREATE INDEX emails_analysis ON emails (analysis);

CREATE INDEX emails_asn ON emails (asn);

CREATE INDEX emails_attachments ON emails (attachment_count);

CREATE INDEX emails_campaign ON emails (campaign_id);

CREATE INDEX emails_country ON emails (country);

CREATE INDEX emails_created ON emails (created_at);

CREATE INDEX emails_dkim ON emails (dkim);

CREATE INDEX emails_dmarc ON emails (dmarc);

CREATE INDEX emails_envelope_from ON emails (envelope_from);

CREATE INDEX emails_from ON emails (from_address);

CREATE INDEX emails_honeypot ON emails (honeypot_id, received_at);

CREATE INDEX emails_id ON emails (id);

CREATE INDEX emails_imported ON emails (imported);

CREATE INDEX emails_labelled ON emails (label) WHERE label IS NOT NULL;

CREATE INDEX emails_malware_score ON emails (malware_score);

CREATE INDEX emails_message ON emails (message_id);

CREATE INDEX emails_phishing_score ON emails (phishing_score);

CREATE INDEX emails_received ON emails (received_at);

CREATE INDEX emails_sent ON emails (sent_at);

CREATE INDEX emails_severity ON emails (severity);

CREATE INDEX emails_size ON emails (size);

CREATE INDEX emails_source ON emails (source_ip);

CREATE INDEX emails_spam_score ON emails (spam_score);

CREATE INDEX emails_spf ON emails (spf);

CREATE INDEX emails_subject ON emails (subject);

CREATE INDEX emails_threat_score ON emails (threat_score);

CREATE INDEX emails_threat_type ON emails (threat_type);

CREATE INDEX emails_tls ON emails ((tls_version IS NOT NULL));

CREATE INDEX emails_updated ON emails (updated_at);

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  created_at INTEGER NOT NULL,
  type TEXT NOT NULL,
  data TEXT NOT NULL
) STRICT;

CREATE TABLE evidence (
  indicator_id INTEGER NOT NULL,
  message_id INTEGER NOT NULL,
  received_at INTEGER NOT NULL,
  recorded_at INTEGER NOT NULL,
  -- Equal for copies of one message.
  identity INTEGER NOT NULL,
  -- Who the message may really be from; empty if that name is forged.
  sender TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (indicator_id, message_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE expired_emails (
  received_at INTEGER NOT NULL,
  id INTEGER NOT NULL,
  honeypot_id INTEGER NOT NULL,
  country TEXT,
  threat_type TEXT NOT NULL,
  threat_score INTEGER NOT NULL,
  PRIMARY KEY (received_at, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE feed_changes (
  -- New mail, which a feed may show a little late.
  added INTEGER NOT NULL,
  -- Anything else, which it must show at once.
  revised INTEGER NOT NULL,
  -- Makes the STIX and MISP ids of this appliance its own.
  namespace BLOB NOT NULL
) STRICT;

CREATE TABLE harvests (
  source TEXT PRIMARY KEY,
  last_seen INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE honeypot_counts (
  minutes INTEGER NOT NULL,
  start INTEGER NOT NULL,
  page INTEGER NOT NULL,
  counters BLOB NOT NULL,
  PRIMARY KEY (minutes, start, page)
) STRICT, WITHOUT ROWID;

CREATE TABLE honeypot_domains (domain TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TRIGGER honeypot_added AFTER INSERT ON honeypots BEGIN
  INSERT OR IGNORE INTO honeypot_domains VALUES (new.domain);
  UPDATE feed_changes SET revised = revised + 1;
END;

CREATE TRIGGER honeypot_changed AFTER UPDATE OF status, expected_senders ON honeypots BEGIN
  UPDATE feed_changes SET revised = revised + 1;
END;

CREATE TRIGGER honeypot_deleted AFTER DELETE ON honeypots BEGIN
  UPDATE feed_changes SET revised = revised + 1;
END;

CREATE TABLE honeypots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  email_address TEXT NOT NULL COLLATE NOCASE,
  -- The address in the form that recipients are matched in: lower case, NFC, punycode domain.
  local_part TEXT NOT NULL,
  domain TEXT NOT NULL,
  purpose TEXT NOT NULL,
  description TEXT,
  category TEXT,
  priority TEXT,
  tags TEXT NOT NULL,
  alerts_enabled INTEGER NOT NULL,
  threat_threshold INTEGER NOT NULL,
  status TEXT NOT NULL,
  given_to TEXT,
  expected_senders TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  UNIQUE (domain, local_part)
) STRICT;

CREATE TABLE indicators (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- A hash of the value, so that the index holds no second copy of each URL.
  key INTEGER NOT NULL UNIQUE,
  type TEXT NOT NULL,
  value TEXT NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  message_count INTEGER NOT NULL,
  email_count INTEGER NOT NULL,
  threat_count INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX indicators_count ON indicators (type, message_count);

CREATE INDEX indicators_last_seen ON indicators (type, last_seen);

CREATE INDEX indicators_latest ON indicators (last_seen);

CREATE INDEX indicators_type ON indicators (type);

CREATE TABLE key_usage (
  key_id INTEGER NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
  quota TEXT NOT NULL,
  ends_at INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  PRIMARY KEY (key_id, quota)
) STRICT, WITHOUT ROWID;

CREATE TABLE leak_emails (
  email_id INTEGER PRIMARY KEY,
  sender_id INTEGER NOT NULL,
  received_at INTEGER NOT NULL
) STRICT;

CREATE INDEX leak_emails_sender ON leak_emails (sender_id, received_at);

CREATE TABLE leak_senders (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  leak_id INTEGER NOT NULL,
  sender TEXT NOT NULL,
  reason TEXT NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  -- Includes the emails that retention has removed.
  email_count INTEGER NOT NULL,
  first_email_id INTEGER,
  -- JSON: a copy of what matters in that email, which retention may remove.
  evidence TEXT,
  UNIQUE (leak_id, sender, reason)
) STRICT;

CREATE INDEX leak_senders_first ON leak_senders (leak_id, first_seen);

CREATE INDEX leak_senders_last ON leak_senders (leak_id, last_seen);

CREATE TABLE leaks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- No foreign key, and copies of the address and its holder: a leak outlives its honeypot.
  honeypot_id INTEGER NOT NULL UNIQUE,
  email_address TEXT NOT NULL COLLATE NOCASE,
  given_to TEXT,
  status TEXT NOT NULL,
  notes TEXT,
  -- pattern.detected has been raised since it was last opened.
  announced INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  email_count INTEGER NOT NULL,
  sender_count INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE message_indicators (
  message_id INTEGER PRIMARY KEY,
  threat INTEGER NOT NULL,
  -- Those that the message can be held against.
  suspects TEXT NOT NULL,
  -- The others, such as a sender's domain that nothing authenticates.
  bystanders TEXT NOT NULL
) STRICT;

CREATE VIRTUAL TABLE message_text USING fts5 (
  text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  received_at INTEGER NOT NULL,
  -- Differs from received_at for imported mail, which keeps its own date.
  stored_at INTEGER NOT NULL,
  size INTEGER NOT NULL,
  sha256 BLOB NOT NULL,
  -- JSON; null for imported mail.
  envelope TEXT
) STRICT;

CREATE INDEX messages_imported ON messages (sha256) WHERE envelope IS NULL;

CREATE TABLE meta (
  name TEXT PRIMARY KEY,
  value ANY NOT NULL
) STRICT;

CREATE TABLE queue (
  message_id INTEGER PRIMARY KEY,
  network TEXT NOT NULL,
  turn INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  -- JSON: the honeypot that each envelope recipient matched.
  honeypots TEXT NOT NULL
) STRICT;

CREATE INDEX queue_network ON queue (network, turn);

CREATE INDEX queue_turn ON queue (turn);

CREATE TABLE raw_messages (
  message_id INTEGER PRIMARY KEY,
  brotli BLOB NOT NULL
) STRICT;

CREATE TABLE report_chunks (
  id INTEGER PRIMARY KEY,
  instance_id INTEGER NOT NULL,
  edition TEXT NOT NULL,
  content BLOB NOT NULL
) STRICT;

CREATE INDEX report_chunks_file ON report_chunks (instance_id, edition);

CREATE TABLE report_instances (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  report_id INTEGER NOT NULL REFERENCES reports (id) ON DELETE CASCADE,
  status TEXT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  error TEXT,
  -- JSON: the permissions that the `full` edition needs. Other callers get the `plain` one.
  needs TEXT NOT NULL DEFAULT '[]',
  full_size INTEGER NOT NULL DEFAULT 0,
  plain_size INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  generated_at INTEGER NOT NULL,
  -- Null when it is not to be mailed. The three lists are JSON.
  delivery_status TEXT,
  recipients TEXT NOT NULL,
  undelivered TEXT NOT NULL,
  delivery_attempts INTEGER NOT NULL DEFAULT 0,
  delivery_due INTEGER,
  delivery_error TEXT,
  delivered_at INTEGER,
  -- JSON: what to generate, and the subject and body to mail it with.
  job TEXT NOT NULL,
  letter TEXT
) STRICT;

CREATE INDEX report_instances_created ON report_instances (created_at);

CREATE INDEX report_instances_due ON report_instances (delivery_due) WHERE delivery_due IS NOT NULL;

CREATE INDEX report_instances_generating ON report_instances (id) WHERE status = 'generating';

CREATE INDEX report_instances_report ON report_instances (report_id);

CREATE TABLE report_templates (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  -- JSON
  sections TEXT NOT NULL,
  format TEXT NOT NULL,
  theme TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE reports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  type TEXT NOT NULL,
  status TEXT NOT NULL,
  format TEXT NOT NULL,
  template_id TEXT NOT NULL,
  timezone TEXT NOT NULL,
  period_start INTEGER,
  period_end INTEGER,
  -- These six are JSON. `sections` is null where the template chooses, and `filter` is `filters` with row ids.
  schedule TEXT,
  sections TEXT,
  filters TEXT NOT NULL,
  filter TEXT NOT NULL,
  recipients TEXT NOT NULL,
  -- Those of whoever last set it up, as far as they decide what a report may show.
  permissions TEXT NOT NULL,
  last_run INTEGER,
  next_run INTEGER,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE INDEX reports_due ON reports (next_run) WHERE next_run IS NOT NULL;

CREATE TABLE seeds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  message_id INTEGER NOT NULL,
  campaign_id INTEGER,
  fingerprint BLOB NOT NULL
) STRICT;

CREATE INDEX seeds_message ON seeds (message_id);

CREATE VIRTUAL TABLE sightings USING fts5 (
  keys, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);

CREATE TABLE syslog_queue (
  event_id INTEGER PRIMARY KEY
) STRICT;

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  secret_sha256 BLOB NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  user_id INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
  family INTEGER,
  created_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  spent_at INTEGER
) STRICT;

CREATE INDEX tokens_expiry ON tokens (expires_at);

CREATE INDEX tokens_family ON tokens (family);

CREATE INDEX tokens_user ON tokens (user_id, kind);

CREATE TABLE users (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  email TEXT NOT NULL UNIQUE COLLATE NOCASE,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  timezone TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  last_login_at INTEGER
) STRICT;

CREATE TABLE volumes (
  honeypot_id INTEGER PRIMARY KEY,
  since INTEGER NOT NULL,
  count INTEGER NOT NULL,
  usual REAL NOT NULL,
  -- The hours that `usual` rests on.
  hours INTEGER NOT NULL,
  bursting INTEGER NOT NULL
) STRICT;

CREATE TABLE warnings (
  problem TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  -- When a check last found it.
  seen_at INTEGER NOT NULL
) STRICT;

CREATE TABLE webhooks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  url TEXT NOT NULL,
  -- Without its secret parts.
  shown_url TEXT NOT NULL,
  -- In the clear, since it signs each request.
  secret TEXT NOT NULL,
  format TEXT NOT NULL,
  description TEXT,
  -- JSON: the event types, and the filters that narrow them.
  events TEXT NOT NULL,
  filters TEXT NOT NULL,
  status TEXT NOT NULL,
  disabled_reason TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  -- Requests that have failed since the last one that succeeded.
  failures INTEGER NOT NULL DEFAULT 0,
  last_error TEXT,
  last_success_at INTEGER,
  last_failure_at INTEGER,
  -- When a chat webhook has its whole allowance of messages again: for emails, and for patterns and warnings.
  mail_rested_at INTEGER NOT NULL DEFAULT 0,
  notice_rested_at INTEGER NOT NULL DEFAULT 0,
  -- Its deliveries by status, kept by the triggers below.
  pending INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0
) STRICT;
