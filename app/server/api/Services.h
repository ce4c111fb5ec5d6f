#pragma once

#include "app/server/access/AuditLog.h"
#include "app/server/access/Members.h"
#include "app/server/access/SignInLimit.h"
#include "app/server/access/Tokens.h"
#include "app/server/api/ChangeFeed.h"
#include "app/server/backup/Backup.h"
#include "app/server/clusters/ClusterService.h"
#include "app/server/jobs/JobService.h"
#include "app/server/jobs/JobSweeper.h"
#include "app/server/jobs/JobTrash.h"
#include "app/server/jobs/QueueService.h"
#include "app/server/jobs/SourceProbe.h"
#include "app/server/store/NoteStore.h"
#include "app/server/usage/DiskService.h"
#include "app/server/usage/UsageLog.h"
#include "app/server/viewers/ViewerService.h"
#include "app/server/webhooks/WebhookService.h"
#include "models/domain/Text.h"

namespace ty::server {

/// What the routes work with.
struct Services {
    Database& database;
    JobStore& store;
    JobLedger& ledger;
    Dispatcher& dispatcher;
    JobService& jobs;
    JobTrash& trash;
    JobSweeper& sweeper;
    ChangeFeed& feed;
    LibraryService& library;
    CurveService& curves;
    ViewerService& viewers;
    WebhookService& webhooks;
    const Estimator& estimator;
    RuleBook& rules;
    QueueService& queue;
    const UsageLog& usage;
    const DiskService& disk;
    Tokens& tokens;
    AuditLog& audit;
    Members& members;
    SignInLimit& signIns;
    Sites& sites;
    ClusterService& clusters;
    const Snapshots& snapshots;
    const JobFiles& files;
    NoteStore& notes;
    BackupService& backups;
    const ServerInfo& info; ///< Without the machine, which changes.
};

} // namespace ty::server
