#include "ui/pages/jobs/ImportDialog.h"

#include "models/client/transfer/Import.h"
#include "models/core/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QDir>
#include <QProgressBar>

namespace ty::ui {
namespace {

void showImport(QWidget* parent, Api& api, const QString& folder, const QString& project)
{
    QLabel* news = makeParagraph(Tr::tr("Reading %1…").arg(folder));
    QProgressBar* bar = makeProgressBar(Tr::tr("Import"));
    bar->setRange(0, 0);
    QDialog* dialog = openDialog(parent, Tr::tr("Import runs"), column({news, bar}), {});
    const auto progress = [news, bar](qsizetype done, qsizetype total) {
        news->setText(Tr::tr("Importing run %L1 of %L2…").arg(done + 1).arg(total));
        bar->setRange(0, static_cast<int>(total));
        bar->setValue(static_cast<int>(done));
    };
    importRuns(api, LocalPath{folder}, project, progress)
        .then(dialog, [news, bar](const Result<QList<ImportedRun>>& runs) {
            bar->hide();
            news->setText(runs ? describeImport(*runs) : runs.error().message);
        });
}

} // namespace

void chooseRunsToImport(QWidget* parent, ServerSession& server, const QString& project)
{
    choosePath(parent, Tr::tr("Import the runs in a folder"), PathKind::Folder, QDir::homePath(),
               [=, &server](const QString& folder) { showImport(parent, server.api(), folder, project); });
}

} // namespace ty::ui
