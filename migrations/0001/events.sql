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

-- The outbox. An event is written only if something subscribes to it, and goes with its last delivery.
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  created_at INTEGER NOT NULL,
  type TEXT NOT NULL,
  data TEXT NOT NULL
) STRICT;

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
CREATE INDEX deliveries_webhook ON deliveries (webhook_id);
CREATE INDEX deliveries_status ON deliveries (webhook_id, status, since);
CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at) WHERE status = 'pending';
CREATE INDEX deliveries_failed ON deliveries (webhook_id, status) WHERE status = 'failed';
CREATE INDEX deliveries_event ON deliveries (event_id);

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

-- Events that wait for the syslog server.
CREATE TABLE syslog_queue (
  event_id INTEGER PRIMARY KEY
) STRICT;
