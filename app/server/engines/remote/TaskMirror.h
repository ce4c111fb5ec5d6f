#pragma once

#include "app/server/engines/Engine.h"
#include "app/server/engines/remote/Mirror.h"
#include "app/server/host/JobFiles.h"

// What is read from, and written to, a task's run folder on any cluster.
namespace ty::server {

/// The files that are read whole. The result comes first: once it is seen, all the rest is final.
enum RecordFile {
    ResultFile,
    LostFile,
    ClaimFile,
    EventsFile,
    ProgressFile,
    PausedFile,
    ExitFile,
    StopFile,
    PauseFile,
    RecordFiles
};

QList<FilePart> recordPartsOf(const run::RunFolder& folder);
TaskReport reportFrom(const TaskKey& key, const QList<FileContent>& records);

/// Writes what the job's status asks for, Stop and Pause, unless the records show that it is there.
void deliverOrders(const Job& job, const run::RunFolder& folder, const QList<FileContent>& records,
                   const Account& account);

QList<MirroredFile> logFilesOf(const Job& job, const TaskKey& key, const JobFiles& files);
/// As far as the server's copy of their list has them.
QList<MirroredFile> eventFilesOf(const Job& job, const TaskKey& key, const JobFiles& files);

} // namespace ty::server
