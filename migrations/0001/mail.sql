-- Times are milliseconds since 1970. AUTOINCREMENT keeps an id from ever being used twice.

CREATE TABLE meta (
  name TEXT PRIMARY KEY,
  value ANY NOT NULL
) STRICT;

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

CREATE TABLE raw_messages (
  message_id INTEGER PRIMARY KEY,
  brotli BLOB NOT NULL
) STRICT;

-- Messages that wait for analysis. They are taken in the order of their turn, which source networks get in rotation.
CREATE TABLE queue (
  message_id INTEGER PRIMARY KEY,
  network TEXT NOT NULL,
  turn INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  -- JSON: the honeypot that each envelope recipient matched.
  honeypots TEXT NOT NULL
) STRICT;
CREATE INDEX queue_turn ON queue (turn);
CREATE INDEX queue_network ON queue (network, turn);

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

-- The rowid is the message's id. Only the index is kept, since the text can be read again from the raw message.
CREATE VIRTUAL TABLE message_text USING fts5 (
  text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

-- One row for each honeypot that a message reached. What lists filter and sort by is copied here, to need no join.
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
-- Counting a range of ids through the table itself would read every row whole.
CREATE INDEX emails_id ON emails (id);
CREATE INDEX emails_message ON emails (message_id);
CREATE INDEX emails_honeypot ON emails (honeypot_id, received_at);
CREATE INDEX emails_campaign ON emails (campaign_id);
CREATE INDEX emails_received ON emails (received_at);
CREATE INDEX emails_created ON emails (created_at);
CREATE INDEX emails_updated ON emails (updated_at);
CREATE INDEX emails_sent ON emails (sent_at);
CREATE INDEX emails_threat_score ON emails (threat_score);
CREATE INDEX emails_spam_score ON emails (spam_score);
CREATE INDEX emails_phishing_score ON emails (phishing_score);
CREATE INDEX emails_malware_score ON emails (malware_score);
CREATE INDEX emails_threat_type ON emails (threat_type);
CREATE INDEX emails_severity ON emails (severity);
CREATE INDEX emails_country ON emails (country);
CREATE INDEX emails_source ON emails (source_ip);
CREATE INDEX emails_from ON emails (from_address);
CREATE INDEX emails_subject ON emails (subject);
CREATE INDEX emails_envelope_from ON emails (envelope_from);
CREATE INDEX emails_size ON emails (size);
CREATE INDEX emails_analysis ON emails (analysis);
CREATE INDEX emails_attachments ON emails (attachment_count);
CREATE INDEX emails_imported ON emails (imported);
CREATE INDEX emails_tls ON emails ((tls_version IS NOT NULL));
CREATE INDEX emails_asn ON emails (asn);
CREATE INDEX emails_spf ON emails (spf);
CREATE INDEX emails_dkim ON emails (dkim);
CREATE INDEX emails_dmarc ON emails (dmarc);
CREATE INDEX emails_labelled ON emails (label) WHERE label IS NOT NULL;
