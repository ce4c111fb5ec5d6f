#include "ui/pages/library/JobReuse.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Text.h"
#include "models/domain/job/JobName.h"
#include "models/domain/library/ItemDocument.h"
#include "models/wire/DocumentText.h"
#include "ui/pages/common/Saving.h"
#include "ui/pages/library/ItemDialog.h"
#include "ui/widgets/Dialogs.h"

#include <QDir>

namespace ty::ui {

void exportJobFile(QWidget* parent, const JobSpec& exported, const Reporter& report)
{
    const QString name = exported.name.isEmpty() ? "job" : fileNameOf(exported.name);
    choosePath(parent, Tr::tr("Export as YAML, or as JSON if the name ends in .json"), PathKind::NewFile,
               QDir::home().filePath(name + ".yaml"), [=](const QString& path) {
                   saveInBackground(
                       parent, path, [=] { return jobFileText(exported, isJsonFile(path)); },
                       Tr::tr("The job file is saved as %1."), report);
               });
}

void saveAsTemplate(QWidget* parent, ServerSession& server, LibraryItem proposed, const Reporter& report)
{
    if (!proposed.name.isEmpty())
        proposed.name = freeName(proposed.name, [&](const QString& name) {
            return server.library().find(LibraryKind::Template, name, proposed.project) != nullptr;
        });
    ItemDialog::create(parent, server, LibraryKind::Template, writeFlatItem(proposed),
                       [report](const LibraryItem& item) {
                           report(Tr::tr("The template %1 is in the library.").arg(inQuotes(item.heading())));
                       });
}

} // namespace ty::ui
