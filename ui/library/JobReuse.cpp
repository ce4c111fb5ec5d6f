#include "ui/library/JobReuse.h"

#include "models/client/LocalFiles.h"
#include "models/domain/Background.h"
#include "models/domain/DocumentText.h"
#include "models/domain/ItemDocument.h"
#include "models/domain/JobName.h"
#include "models/domain/Text.h"
#include "ui/library/ItemDialog.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Saving.h"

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

void saveAsTemplate(QWidget* parent, LiveServer& server, LibraryItem proposed, const Reporter& report)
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
