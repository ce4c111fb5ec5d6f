#include "models/client/transfer/Import.h"

#include "models/core/Background.h"
#include "models/core/Text.h"
#include "models/results/FolderRuns.h"

#include <QFileInfo>

namespace ty {
namespace {

Async<Result<QList<ImportedRun>>> sendRuns(Owner owner, Api& api, QString folder, QString project,
                                           std::function<void(qsizetype, qsizetype)> progress)
{
    if (!QFileInfo(folder).isDir())
        co_return Error{ErrorCode::Invalid, Tr::tr("%1 is not a folder.").arg(inQuotes(folder))};
    const QList<FoundRun> runs = co_await inBackground([folder] { return runsInFolder(folder); }).on(owner);
    if (runs.isEmpty())
        co_return Error{ErrorCode::Invalid,
                        Tr::tr("%1 has no runs of W&B, MLflow, Lightning or TensorBoard, and no file of metrics.")
                            .arg(inQuotes(folder))};
    QList<ImportedRun> imported;
    for (const FoundRun& run : runs) {
        progress(imported.size(), runs.size());
        imported << CO_TRY(co_await api.importRun(run, project).on(owner));
    }
    co_return imported;
}

} // namespace

Call<QList<ImportedRun>> importRuns(Api& api, const LocalPath& folder, const QString& project,
                                    const std::function<void(qsizetype, qsizetype)>& progress)
{
    return defer([=, &api](const Owner& owner) { return sendRuns(owner, api, folder.path, project, progress); });
}

QString describeImport(const QList<ImportedRun>& runs)
{
    const auto count = [&runs](ImportChange change) { return std::ranges::count(runs, change, &ImportedRun::change); };
    const auto inRuns = [&](ImportChange change) {
        return counted(static_cast<double>(count(change)), Tr::tr("run"), Tr::tr("runs"));
    };
    QStringList sentences{Tr::tr("Imported %1.").arg(inRuns(ImportChange::Added))};
    if (count(ImportChange::Updated) > 0)
        sentences << Tr::tr("Added new points to %1.").arg(inRuns(ImportChange::Updated));
    if (count(ImportChange::Unchanged) > 0)
        sentences << Tr::tr("Skipped %1 that had nothing new.").arg(inRuns(ImportChange::Unchanged));
    return sentences.join(' ');
}

} // namespace ty
