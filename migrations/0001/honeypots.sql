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
