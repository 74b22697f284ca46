-- A report has either a schedule or, when it was asked for on demand, a period.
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

-- Also the queue of reports to generate, and of those to mail.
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
CREATE INDEX report_instances_report ON report_instances (report_id);
CREATE INDEX report_instances_created ON report_instances (created_at);
CREATE INDEX report_instances_generating ON report_instances (id) WHERE status = 'generating';
CREATE INDEX report_instances_due ON report_instances (delivery_due) WHERE delivery_due IS NOT NULL;

-- In chunks, and with no foreign key, so that neither storing nor deleting a file is one long write.
CREATE TABLE report_chunks (
  id INTEGER PRIMARY KEY,
  instance_id INTEGER NOT NULL,
  edition TEXT NOT NULL,
  content BLOB NOT NULL
) STRICT;
CREATE INDEX report_chunks_file ON report_chunks (instance_id, edition);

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
