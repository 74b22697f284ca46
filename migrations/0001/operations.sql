-- The problems that system.warning has told of, so that each is told once, across restarts too.
CREATE TABLE warnings (
  problem TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  -- When a check last found it.
  seen_at INTEGER NOT NULL
) STRICT;

-- The room for mail, once an hour for a week. The days until the disk is full come from these.
CREATE TABLE disk_samples (
  taken_at INTEGER PRIMARY KEY,
  room INTEGER NOT NULL
) STRICT;
