#include "app/server/curves/ImportService.h"

#include "app/common/system/Copy.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/library/LibraryItem.h"
#include "models/readers/Store.h"

#include <QCryptographicHash>

#include <cmath>
#include <fcntl.h>
#include <unistd.h>

namespace ty::server {
namespace {

constexpr QLatin1String importedTask("worker-0");

struct StoreOutline {
    Time start = now();
    Time end = start;
    bool hasFailed = false;
};

Result<StoreOutline> outlineOf(const sys::File& store)
{
    StoreOutline outline;
    double first = HUGE_VAL;
    double last = 0;
    bool isEmpty = true;
    const auto take = [&](std::string_view record) {
        const readers::Findings findings = readers::findingsInRecord(record);
        isEmpty &= findings.isEmpty();
        if (findings.exitCode)
            outline.hasFailed = findings.exitCode != 0;
        for (const auto& [tag, points] : findings.curves) {
            for (const CurvePoint& point : points) {
                first = std::min(first, point.wallTime);
                last = std::max(last, point.wallTime);
            }
        }
    };
    readers::RecordScanner records;
    for (bool hasMore = true; hasMore;)
        hasMore = records.scan({store.fd(), store.size()}, take);
    if (isEmpty || !records.takeWarning({}).empty())
        return Error{ErrorCode::Invalid, Tr::tr("The body is not a store of results, as trainctl import sends one.")};
    if (first > 0 && first <= last && last * 1000 <= static_cast<double>(toEpochMs(now()))) {
        outline.start = fromEpochMs(std::llround(first * 1000));
        outline.end = fromEpochMs(std::llround(last * 1000));
    }
    return outline;
}

/// Gives whether the store has more than the one that was there.
Result<bool> placeStore(const sys::File& store, const TaskFolder& folder)
{
    if (folder.read(folder.store()).size() >= store.size())
        return false;
    const std::string draft = folder.store() + ".new";
    folder.owner->makeFolders(fromUtf8(folder.path), 0700);
    const sys::File copy = folder.owner->openRegular(draft, O_WRONLY | O_CREAT | O_TRUNC);
    if (!copy || !sys::copyBytes(store, copy) || ::fdatasync(copy.fd()) != 0
        || !folder.owner->rename(fromUtf8(draft), fromUtf8(folder.store())))
        return Error{ErrorCode::Storage, notWritten(fromUtf8(folder.store()), fromUtf8(sys::lastErrorText()))};
    return true;
}

/// The id follows from the run, so that a second import finds the job, whatever it is called by then.
Job jobFor(const Member& member, const RunImport& run)
{
    const QByteArray identity = QStringList{member.name, run.project, run.origin}.join(QChar(0)).toUtf8();
    const QString name = run.name.simplified().right(80).trimmed();
    return {.id = "j-" + QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().left(12),
            .owner = member.name,
            .spec = {.name = nameError(name) ? "imported" : name,
                     .description = run.place.simplified().left(1000),
                     .project = run.project,
                     .cluster = localCluster},
            .attempts = {Attempt{}},
            .account = member.isSingleUser ? QString() : member.account};
}

Attempt attemptFor(const StoreOutline& outline)
{
    const JobStatus status = outline.hasFailed ? JobStatus::Failed : JobStatus::Completed;
    return {.status = status,
            .reason = {ReasonCode::Imported,
                       outline.hasFailed ? Tr::tr("Imported. The run had failed.") : Tr::tr("Imported.")},
            .queuedAt = outline.start,
            .startedAt = outline.start,
            .endedAt = outline.end,
            .tasks = {Task{importedTask, status}}};
}

} // namespace

Async<Result<ImportedRun>> ImportService::import(Owner owner, Member member, RunImport run)
{
    Job job = jobFor(member, run);
    if (const std::optional<Job> known = m_repository.findAnywhere(job.id); known && known->deletedAt)
        co_return ImportedRun{job.id, known->spec.name, ImportChange::Unchanged};
    const auto store = std::make_shared<sys::File>(sys::File::openRegular(run.storeFile.toStdString()));
    const StoreOutline outline = CO_TRY(co_await inBackground([store] { return outlineOf(*store); }).on(owner));
    CO_TRY(m_files.prepare(job));
    const auto place = [store, folder = m_files.runFolder({job.id, 1, importedTask})] {
        return placeStore(*store, folder);
    };
    const bool hasGrown = CO_TRY(co_await inBackground(place).on(owner));
    if (const std::optional<Job> known = m_repository.findAnywhere(job.id); known && !hasGrown)
        co_return ImportedRun{job.id, known->spec.name, ImportChange::Unchanged};

    job.createdAt = outline.start;
    job.attempts = {attemptFor(outline)};
    const auto readProgress = [files = m_files, located = m_files.located(job)](const Cancelled& cancelled) {
        return JobCurves(files).read(located, {.progress = true}, cancelled).progress.value();
    };
    job.progress = co_await inBackground(readProgress).on(owner);
    m_curves.forget(job.id);
    if (std::optional<Job> known = m_repository.findAnywhere(job.id)) {
        known->progress = job.progress;
        known->current().endedAt = outline.end;
        m_repository.save(*known);
        co_return ImportedRun{job.id, known->spec.name, ImportChange::Updated};
    }
    job.spec.name = freeName(job.spec.name, [&](const QString& name) { return m_store.hasName(run.project, name); });
    m_repository.add(job);
    m_store.addUse(job.id, {LibraryKind::Project, run.project});
    co_return ImportedRun{job.id, job.spec.name};
}

} // namespace ty::server
