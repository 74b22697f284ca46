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

-- The fingerprint of each message that was like none before it. A second such message makes a campaign of it.
CREATE TABLE seeds (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  message_id INTEGER NOT NULL,
  campaign_id INTEGER,
  fingerprint BLOB NOT NULL
) STRICT;
CREATE INDEX seeds_message ON seeds (message_id);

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
CREATE INDEX indicators_type ON indicators (type);
CREATE INDEX indicators_latest ON indicators (last_seen);
CREATE INDEX indicators_last_seen ON indicators (type, last_seen);
CREATE INDEX indicators_count ON indicators (type, message_count);

-- From the key of any indicator to its messages; the rowid is the message's id. FTS5 appends sorted runs and merges
-- them later, so thirty new links cost a few hundred bytes in a row where an index would rewrite thirty pages.
CREATE VIRTUAL TABLE sightings USING fts5 (
  keys, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);

-- The indicators that each message has been counted in, as JSON arrays of ids.
CREATE TABLE message_indicators (
  message_id INTEGER PRIMARY KEY,
  threat INTEGER NOT NULL,
  -- Those that the message can be held against.
  suspects TEXT NOT NULL,
  -- The others, such as a sender's domain that nothing authenticates.
  bystanders TEXT NOT NULL
) STRICT;

-- What speaks for putting an indicator on a feed. Rows older than feeds.lifetime are pruned.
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

CREATE TABLE allowlist (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  value TEXT NOT NULL UNIQUE,
  note TEXT,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

-- Counts what has changed the feeds, so that a server notices the changes of another process too.
CREATE TABLE feed_changes (
  -- New mail, which a feed may show a little late.
  added INTEGER NOT NULL,
  -- Anything else, which it must show at once.
  revised INTEGER NOT NULL,
  -- Makes the STIX and MISP ids of this appliance its own.
  namespace BLOB NOT NULL
) STRICT;
INSERT INTO feed_changes VALUES (0, 0, randomblob(16));

-- Every domain that has ever had a honeypot: the address of a deleted one is still a secret.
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

CREATE TABLE leak_emails (
  email_id INTEGER PRIMARY KEY,
  sender_id INTEGER NOT NULL,
  received_at INTEGER NOT NULL
) STRICT;
CREATE INDEX leak_emails_sender ON leak_emails (sender_id, received_at);

-- Each honeypot's mail in its current hour, beside its usual rate.
CREATE TABLE volumes (
  honeypot_id INTEGER PRIMARY KEY,
  since INTEGER NOT NULL,
  count INTEGER NOT NULL,
  usual REAL NOT NULL,
  -- The hours that `usual` rests on.
  hours INTEGER NOT NULL,
  bursting INTEGER NOT NULL
) STRICT;

-- The sources that have been reported for harvesting, and when each was last at it.
CREATE TABLE harvests (
  source TEXT PRIMARY KEY,
  last_seen INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
