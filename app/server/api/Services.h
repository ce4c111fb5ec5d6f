#pragma once

#include "app/server/access/AuditLog.h"
#include "app/server/access/MemberStore.h"
#include "app/server/access/SignInLimit.h"
#include "app/server/access/Tokens.h"
#include "app/server/api/ChangeFeed.h"
#include "app/server/backup/Backup.h"
#include "app/server/jobs/actions/JobService.h"
#include "app/server/jobs/actions/JobTrash.h"
#include "app/server/jobs/files/JobSweeper.h"
#include "app/server/jobs/lifecycle/ClusterService.h"
#include "app/server/jobs/queue/QueueService.h"
#include "app/server/jobs/submit/SourceProbe.h"
#include "app/server/storage/NoteStore.h"
#include "app/server/usage/DiskService.h"
#include "app/server/usage/UsageLog.h"
#include "app/server/viewers/ViewerService.h"
#include "app/server/webhooks/WebhookService.h"
#include "models/core/Text.h"

namespace ty::server {

/// What the routes work with.
struct Services {
    Database& database;
    JobStore& store;
    JobRepository& repository;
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
    QueuePolicyStore& rules;
    QueueService& queue;
    const UsageLog& usage;
    const DiskService& disk;
    Tokens& tokens;
    AuditLog& audit;
    MemberStore& members;
    SignInLimit& signIns;
    EngineRegistry& engines;
    ClusterService& clusters;
    const Snapshots& snapshots;
    const JobFiles& files;
    NoteStore& notes;
    BackupService& backups;
    const ServerInfo& info; ///< Without the machine, which changes.
};

} // namespace ty::server
