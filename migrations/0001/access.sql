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

-- Owns the keys that the CLI makes for nobody in particular. It cannot sign in.
INSERT INTO users (id, email, name, role, timezone, created_at, updated_at)
VALUES (1, 'system@sundew.invalid', 'system', 'admin', 'UTC', unixepoch() * 1000, unixepoch() * 1000);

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

-- The calls that a key has made in the current window of each rate limit. Written every few seconds.
CREATE TABLE key_usage (
  key_id INTEGER NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
  quota TEXT NOT NULL,
  ends_at INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  PRIMARY KEY (key_id, quota)
) STRICT, WITHOUT ROWID;

-- Sign-in links, and the access and refresh tokens that come of them. A family is one sign-in: it is the id of the
-- link, and null for the link itself. A spent refresh token is kept, so that its reuse is noticed.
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
CREATE INDEX tokens_user ON tokens (user_id, kind);
CREATE INDEX tokens_family ON tokens (family);
CREATE INDEX tokens_expiry ON tokens (expires_at);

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
