#include "app/server/jobs/submit/CheckpointSource.h"

#include "app/server/engines/remote/Mirror.h"
#include "models/core/Paths.h"
#include "models/core/Refusals.h"
#include "models/core/Text.h"
#include "models/snapshot/FileKinds.h"

#include <QDir>

namespace ty::server {

Result<CheckpointSource> CheckpointSource::find(const Job& job, const QString& home,
                                                std::shared_ptr<const Account> account, const QString& name)
{
    const run::FoundCheckpoints found = account->checkpointsOf(job);
    std::optional<run::FoundCheckpoint> chosen = name.isEmpty() ? found.toResumeFrom() : std::nullopt;
    QStringList names;
    for (const run::FoundCheckpoint& checkpoint : found.all) {
        names << checkpointName(job, fromUtf8(checkpoint.path));
        if (names.last() == name)
            chosen = checkpoint;
    }
    const QString owner = inQuotes(job.spec.name);
    if (!chosen && (name.isEmpty() || names.isEmpty()))
        return Error{ErrorCode::Invalid, Tr::tr("%1 has no complete checkpoint.").arg(owner)};
    if (!chosen)
        return Error{ErrorCode::Invalid,
                     Tr::tr("%1 has no checkpoint %2.").arg(owner, inQuotes(name)) + suggestion(name, names)};
    if (!chosen->isComplete)
        return Error{ErrorCode::Invalid, Tr::tr("The save of %1 did not finish.").arg(inQuotes(name))};

    const QString path = fromUtf8(chosen->path);
    QString inHome = "checkpoints/" + path.section('/', -1);
    if (liesIn(path, home))
        inHome = path.mid(home.size() + 1);
    else if (liesIn(path, job.workFolder))
        inHome = "work" + path.mid(job.workFolder.size());
    CheckpointSource source;
    source.m_account = std::move(account);
    source.m_checkpoint = *chosen;
    source.m_place = QString("%1-%2").arg(job.id).arg(chosen->modifiedNs / 1'000'000) + QDir::cleanPath('/' + inHome);
    return source;
}

Result<QString> CheckpointSource::copyTo(const Account& target, const Cancelled& cancelled) const
{
    const QString copy = target.storage().checkpoints() + '/' + m_place;
    const QString folder = path().section('/', 0, -2);
    for (const std::string& file : m_checkpoint.files) {
        const QString relative = fromUtf8(file).mid(folder.size() + 1);
        // The list comes from the other job's account, which its owner controls.
        if (!liesIn(fromUtf8(file), folder) || (m_place + '/' + relative).split('/').contains("..")
            || isSecretFile(relative))
            continue;
        TRY(copyFile(file, target, copy.section('/', 0, -2) + '/' + relative, cancelled));
    }
    return copy;
}

/// As an upload, so that a copy which is cut off goes on, and one that is whole is not made again.
Result<> CheckpointSource::copyFile(const std::string& file, const Account& target, const QString& to,
                                    const Cancelled& cancelled) const
{
    constexpr qint64 piece = 4 * MiB;
    std::optional<Time> modified;
    for (qint64 offset = 0; !cancelled;) {
        std::optional<QList<FileContent>> read = readParts(*m_account, {{file, offset, piece}});
        if (!read || !read->first().exists())
            return Error{ErrorCode::Storage, Tr::tr("%1 could not be read.").arg(inQuotes(fromUtf8(file)))};
        FileContent& content = read->first();
        if (std::exchange(modified, content.modified).value_or(content.modified) != content.modified)
            return Error{ErrorCode::Conflict, Tr::tr("The job saved it again during the copy. Try once more.")};
        const run::Reply reply =
            target.storePiece(to, offset, std::move(content.bytes), content.size, toEpochMs(content.modified), 0600);
        if (reply.error != 0)
            return Error{ErrorCode::Storage,
                         notWritten(inQuotes(to), fromUtf8(std::generic_category().message(reply.error)))};
        if (reply.number(1) == 1)
            return {};
        offset = reply.number(0);
    }
    return Error{ErrorCode::Cancelled};
}

} // namespace ty::server
