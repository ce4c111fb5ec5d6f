#include "ui/pages/clusters/UploadDialog.h"

#include "models/client/transfer/Upload.h"
#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/forms/FormField.h"
#include "ui/pages/common/DiskBrowser.h"
#include "ui/pages/common/PathChoice.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Notices.h"

#include <QDir>
#include <QLineEdit>
#include <QProgressBar>

namespace ty::ui {

void openUploadDialog(QWidget* parent, ServerSession& server, const UploadOffer& offer,
                      const std::function<void(const QString&)>& uploaded)
{
    QLineEdit* source = makeLineEdit({}, Type::Code);
    QLineEdit* target = makeLineEdit({}, Type::Code);
    source->setText(offer.source);
    target->setText(offer.target);
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setAccessibleName(Tr::tr("Upload"));
    QLabel* activity =
        makeParagraph(Tr::tr("An upload that is cut off goes on later from where it stopped."), Type::Caption);
    auto* notice = new Banner;
    QPushButton* start = makeButton(Tr::tr("Upload"), ButtonKind::Primary);
    const auto here = [&server] { return Disk{&server, false}; };
    QDialog* dialog = openDialog(
        parent, Tr::tr("Upload %1").arg(offer.name),
        column({new FormField(Tr::tr("From this computer"), source, {},
                              browseButton(source, here, PathKind::FolderOrFile, Tr::tr("Choose what to upload"))),
                new FormField(Tr::tr("To %1").arg(offer.cluster), target), progress, activity, notice},
               space::m),
        {start});
    progress->hide();

    const auto setBusy = [=](bool isBusy) {
        for (QWidget* widget : std::initializer_list<QWidget*>{source->parentWidget(), target, start})
            widget->setEnabled(!isBusy);
        progress->setVisible(isBusy);
    };
    const auto report = [=](const UploadProgress& state) {
        activity->setText(state.text());
        progress->setValue(percentOf(state.bytes, state.totalBytes));
    };
    const auto send = [=, &server](const QString& path) {
        setBusy(true);
        uploadPath(server.api(), LocalPath{typedPath(source->text())}, RemotePath{path, offer.cluster}, report)
            .then(dialog, [=](const Result<UploadProgress>& done) {
                setBusy(false);
                if (!done) {
                    notice->announce(messagesOrText(done.error()));
                    return;
                }
                dialog->accept();
                uploaded(path);
            });
    };
    QObject::connect(start, &QPushButton::clicked, dialog, [=, &server] {
        const QString path = QDir::cleanPath(target->text().trimmed());
        if (source->text().trimmed().isEmpty() || path.isEmpty()) {
            notice->announce(Tr::tr("Give both paths."));
            return;
        }
        notice->hide();
        setBusy(true);
        // The folder above, since the path may be a file's. Where that cannot be listed, the upload tells why.
        const QString name = path.section('/', -1);
        server.api()
            .paths({path.chopped(name.size()), offer.cluster})
            .then(dialog, [=](const Result<Page<FileEntry>>& above) {
                setBusy(false);
                if (path == "~" || (above && std::ranges::count(above->items, name, &FileEntry::name) > 0))
                    confirmUploadOver(dialog, name, [send, path] { send(path); });
                else
                    send(path);
            });
    });
}

} // namespace ty::ui
