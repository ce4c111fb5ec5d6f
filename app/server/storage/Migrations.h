#pragma once

#include <array>

namespace ty::server {

/// The oldest store format that opens. A database has its format in `user_version`.
inline constexpr size_t baselineFormat = 9;

/// The first step makes a new database in the baseline's format, and each later one leads to the next format. Add
/// steps; never change one that has been released. A `document` is the JSON of the API. The columns beside it exist to
/// be searched.
inline constexpr std::array migrations{
    R"(
CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,
    queue_order INTEGER NOT NULL,
    snapshot TEXT NOT NULL,
    summary TEXT NOT NULL,
    document TEXT NOT NULL,
    group_id TEXT NOT NULL DEFAULT '',
    group_name TEXT NOT NULL DEFAULT '',
    UNIQUE (name, project)
);
CREATE INDEX jobs_by_status ON jobs (status, queue_order);
CREATE INDEX jobs_by_snapshot ON jobs (snapshot);
CREATE INDEX jobs_by_group ON jobs (group_id);
CREATE INDEX jobs_by_group_name ON jobs (group_name, project);

CREATE TABLE submissions (
    idempotency_key TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE INDEX submissions_by_job ON submissions (job);

CREATE TABLE events (
    number INTEGER PRIMARY KEY,
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    time INTEGER NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX events_by_job ON events (job, time);

CREATE TABLE log_scans (
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    task TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    line INTEGER NOT NULL,
    found INTEGER NOT NULL,
    PRIMARY KEY (job, attempt, task)
);

CREATE TABLE deleted_jobs (id TEXT PRIMARY KEY);

CREATE TABLE library (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    document TEXT NOT NULL,
    secret TEXT NOT NULL DEFAULT '',
    UNIQUE (kind, name, project)
);
INSERT INTO library (kind, name, project, document)
    VALUES ('clusters', 'local', '', json_object('kind', 'clusters', 'name', 'local', 'title', 'This computer', 'revision', 1,
        'id', lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2)
            || '-8' || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))));

CREATE TABLE job_secrets (
    job TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
    sealed TEXT NOT NULL
);

CREATE TABLE job_uses (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    PRIMARY KEY (kind, name, project, job)
) WITHOUT ROWID;
CREATE INDEX job_uses_by_job ON job_uses (job);

-- How long like jobs took, and the outbox of webhooks. A pending delivery outlives its job.
CREATE TABLE durations (number INTEGER PRIMARY KEY, likeness TEXT NOT NULL, milliseconds INTEGER NOT NULL);
CREATE INDEX durations_by_likeness ON durations (likeness);
CREATE TABLE deliveries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    job TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    epoch INTEGER NOT NULL,
    url TEXT NOT NULL,
    next_try INTEGER,
    owner TEXT NOT NULL,
    project TEXT NOT NULL,
    credential TEXT NOT NULL,
    body TEXT NOT NULL,
    document TEXT NOT NULL
);
CREATE INDEX deliveries_by_job ON deliveries (job);
CREATE INDEX deliveries_by_time ON deliveries (next_try) WHERE next_try IS NOT NULL;

-- The queue's rules, and what each attempt has held. That outlives its job.
CREATE TABLE queue_rules (cluster TEXT PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE usage (
    job TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    cluster TEXT NOT NULL,
    project TEXT NOT NULL,
    member TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    gpus INTEGER NOT NULL,
    milli_cpus INTEGER NOT NULL,
    price REAL NOT NULL,
    PRIMARY KEY (job, attempt)
) WITHOUT ROWID;

CREATE TABLE tokens (digest TEXT PRIMARY KEY, document TEXT NOT NULL, sealed TEXT NOT NULL DEFAULT '');
CREATE TABLE audit (number INTEGER PRIMARY KEY, document TEXT NOT NULL);
CREATE TABLE members (name TEXT PRIMARY KEY, document TEXT NOT NULL, password TEXT NOT NULL DEFAULT '');

CREATE TABLE cluster_removals (job TEXT PRIMARY KEY, cluster TEXT NOT NULL, account TEXT NOT NULL, folder TEXT NOT NULL);
CREATE TABLE external_jobs (
    key TEXT PRIMARY KEY,
    job TEXT NOT NULL UNIQUE,
    output TEXT NOT NULL,
    errors TEXT NOT NULL,
    saved INTEGER NOT NULL
);

-- Notes on jobs and library items.
CREATE TABLE notes (subject TEXT NOT NULL, topic TEXT NOT NULL, document TEXT NOT NULL, PRIMARY KEY (subject, topic));
CREATE TRIGGER notes_of_jobs AFTER DELETE ON jobs BEGIN DELETE FROM notes WHERE subject = old.id; END;
CREATE TRIGGER notes_of_items AFTER DELETE ON library
    BEGIN DELETE FROM notes WHERE subject = json_extract(old.document, '$.id'); END;
)",
    // The trash, and the series of jobs whose names were made from one name. A job in the trash has `purge_at`, and a
    // line feed and its id after its `name`, which frees the name.
    R"(
    ALTER TABLE jobs ADD COLUMN series TEXT NOT NULL DEFAULT '';
    ALTER TABLE jobs ADD COLUMN purge_at INTEGER;
    CREATE INDEX jobs_by_series ON jobs (series);
    CREATE INDEX jobs_in_trash ON jobs (purge_at) WHERE purge_at IS NOT NULL;
    )",
    // Secrets are sealed. That needs the key, so the server works the list of earlier jobs off. The key of a plain
    // sbatch job loses all but its last word, the cluster and the account.
    R"(
    ALTER TABLE deliveries ADD COLUMN sealed_url TEXT NOT NULL DEFAULT '';
    CREATE TABLE unsealed_jobs (job TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE);
    INSERT INTO unsealed_jobs SELECT id FROM jobs;
    CREATE TABLE pending_stops (job TEXT PRIMARY KEY) WITHOUT ROWID;
    UPDATE OR IGNORE external_jobs SET key = substr(key, length(rtrim(key, replace(key, ' ', ''))) + 1);
    )",
    // The journal of batches. The progress has a table of its own, so that a step does not rewrite the long plan.
    R"(
    DROP TABLE pending_stops;
    CREATE TABLE batches (id TEXT PRIMARY KEY, batch TEXT NOT NULL, details TEXT NOT NULL);
    CREATE TABLE batch_progress (batch TEXT PRIMARY KEY REFERENCES batches (id) ON DELETE CASCADE, done INTEGER NOT NULL);
    )",
};

} // namespace ty::server
