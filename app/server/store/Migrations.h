#pragma once

#include <array>

namespace ty::server {

/// Step N takes a database from `user_version` N to N + 1. Add steps; never change one that has been released.
/// A `document` is the JSON of the API. The columns beside it exist to be searched.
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
    UNIQUE (name, project)
);
CREATE INDEX jobs_by_status ON jobs (status, queue_order);
CREATE INDEX jobs_by_snapshot ON jobs (snapshot);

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
    document TEXT NOT NULL,
    UNIQUE (kind, name)
);
)",
    // Items belong to projects and hold secrets. Built-in templates leave the store.
    R"(
ALTER TABLE library RENAME TO shared_library;
CREATE TABLE library (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    project TEXT NOT NULL,
    document TEXT NOT NULL,
    secret TEXT NOT NULL DEFAULT '',
    UNIQUE (kind, name, project)
);
INSERT INTO library (number, kind, name, project, document)
    SELECT number, kind, name, '', json_set(document, '$.revision', 1) FROM shared_library WHERE kind != 'templates';
UPDATE library SET document = json_set(document, '$.description', '')
    WHERE kind = 'environments' AND json_extract(document, '$.description') LIKE 'Python %';
INSERT INTO library (kind, name, project, document)
    VALUES ('clusters', 'local', '', '{"kind": "clusters", "name": "local", "title": "This computer", "revision": 1}');
DROP TABLE shared_library;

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
INSERT OR IGNORE INTO job_uses
    SELECT 'projects', project, '', id FROM jobs
    UNION SELECT 'clusters', 'local', '', id FROM jobs
    UNION SELECT 'templates', json_extract(document, '$.spec.template'), '', id FROM jobs
    UNION SELECT 'environments', json_extract(document, '$.spec.environment.name'), '', id FROM jobs
    UNION SELECT 'compute', json_extract(document, '$.spec.compute.name'), '', id FROM jobs
    UNION SELECT 'data', json_extract(value, '$.name'), '', jobs.id FROM jobs, json_each(document, '$.spec.data');
)",
    // Sweeps.
    R"(
ALTER TABLE jobs ADD COLUMN group_id TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN group_name TEXT NOT NULL DEFAULT '';
CREATE INDEX jobs_by_group ON jobs (group_id);
CREATE INDEX jobs_by_group_name ON jobs (group_name, project);
)",
    // How long like jobs took, and the outbox of webhooks. A pending delivery outlives its job.
    R"(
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
    )",
    // The queue's rules, and what each attempt has held. That outlives its job.
    R"(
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
    INSERT OR IGNORE INTO usage
        SELECT jobs.id, json_extract(value, '$.number'), 'local', project, json_extract(document, '$.owner'),
            round((julianday(json_extract(value, '$.startedAt')) - 2440587.5) * 86400000),
            round((julianday(json_extract(value, '$.endedAt')) - 2440587.5) * 86400000),
            json_extract(summary, '$.resources.gpus'), round(json_extract(summary, '$.resources.cpus') * 1000),
            ifnull(json_extract(document, '$.spec.compute.pricePerHour'), 0)
                * ifnull(json_extract(summary, '$.taskCount'), 1)
        FROM jobs, json_each(document, '$.attempts');
    )",
    // API tokens, and the audit log.
    R"(
    CREATE TABLE tokens (digest TEXT PRIMARY KEY, document TEXT NOT NULL);
    CREATE TABLE audit (number INTEGER PRIMARY KEY, document TEXT NOT NULL);
    )",
    // The members of a team server.
    R"(
        CREATE TABLE members (name TEXT PRIMARY KEY, document TEXT NOT NULL, password TEXT NOT NULL DEFAULT '');
    )",
    // Slurm clusters.
    R"(
    CREATE TABLE cluster_removals (job TEXT PRIMARY KEY, cluster TEXT NOT NULL, account TEXT NOT NULL, folder TEXT NOT NULL);
    CREATE TABLE external_jobs (
        key TEXT PRIMARY KEY,
        job TEXT NOT NULL UNIQUE,
        output TEXT NOT NULL,
        errors TEXT NOT NULL,
        saved INTEGER NOT NULL
    );
    )",
    // Access keys, the ids of library items, and notes on jobs and items.
    R"(
    ALTER TABLE tokens ADD COLUMN sealed TEXT NOT NULL DEFAULT '';
    UPDATE library SET document = json_set(document, '$.id', lower(hex(randomblob(4)) || '-' || hex(randomblob(2))
        || '-4' || substr(hex(randomblob(2)), 2) || '-8' || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6))));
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
    // Secrets are sealed. That needs the key, so the server works the list of earlier jobs off. A batch notes the
    // jobs that it has yet to stop. The key of a plain sbatch job loses all but its last word, the cluster and the
    // account.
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
