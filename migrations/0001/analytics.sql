-- Tallies of the emails in a block of time, `minutes` long from `start`. The key is empty for the dimension `total`, the
-- lowest of five threat scores for `score`, and a country's code for `country`.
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

-- The same for honeypots, 56 to a row. Each has four little-endian 32-bit counters: emails, malware, phishing, spam.
CREATE TABLE honeypot_counts (
  minutes INTEGER NOT NULL,
  start INTEGER NOT NULL,
  page INTEGER NOT NULL,
  counters BLOB NOT NULL,
  PRIMARY KEY (minutes, start, page)
) STRICT, WITHOUT ROWID;

-- What is still counted of an email that retention removed.
CREATE TABLE expired_emails (
  received_at INTEGER NOT NULL,
  id INTEGER NOT NULL,
  honeypot_id INTEGER NOT NULL,
  country TEXT,
  threat_type TEXT NOT NULL,
  threat_score INTEGER NOT NULL,
  PRIMARY KEY (received_at, id)
) STRICT, WITHOUT ROWID;
