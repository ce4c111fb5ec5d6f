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
#include <QProgressBar>

namespace ty::ui {
namespace {

/// A child of its dialog, so that closing the dialog abandons the upload.
class UploadForm : public QObject {
public:
    UploadForm(QWidget* parent, ServerSession& server, const UploadOffer& offer,
               std::function<void(const QString&)> uploaded)
        : m_server(server), m_cluster(offer.cluster), m_uploaded(std::move(uploaded))
    {
        m_source->setText(offer.source);
        m_target->setText(offer.target);
        const auto here = [&server] { return Disk{&server, false}; };
        QWidget* browse = browseButton(m_source, here, PathKind::FolderOrFile, Tr::tr("Choose what to upload"));
        QLayout* content =
            column({new FormField(Tr::tr("From this computer"), m_source, {}, browse),
                    new FormField(Tr::tr("To %1").arg(m_cluster), m_target), m_progress, m_activity, m_notice},
                   space::m);
        m_dialog = openDialog(parent, Tr::tr("Upload %1").arg(offer.name), content, {m_start});
        setParent(m_dialog);
        m_progress->hide();
        connect(m_start, &QPushButton::clicked, this, [this] { spawn(upload()); });
    }

private:
    Async<> upload()
    {
        const RemotePath target{QDir::cleanPath(m_target->text().trimmed()), m_cluster};
        if (m_source->text().trimmed().isEmpty() || target.path.isEmpty()) {
            m_notice->announce(Tr::tr("Give both paths."));
            co_return;
        }
        m_notice->hide();

        // The folder above is listed, since the path may be a file's. If that fails, the upload tells why.
        const QString name = target.path.section('/', -1);
        const RemotePath folder{target.path.chopped(name.size()), m_cluster};
        setBusy(true);
        const Result<Page<FileEntry>> above = co_await m_server.api().paths(folder).on(m_dialog);
        setBusy(false);
        if (target.path == "~" || (above && std::ranges::count(above->items, name, &FileEntry::name) > 0)) {
            if (!co_await confirmUploadOver(m_dialog, name).on(m_dialog))
                co_return;
        }

        const LocalPath source{typedPath(m_source->text())};
        const auto report = [this](const UploadProgress& state) {
            m_activity->setText(state.text());
            m_progress->setValue(percentOf(state.bytes, state.totalBytes));
        };
        setBusy(true);
        const Result<UploadProgress> done = co_await uploadPath(m_server.api(), source, target, report).on(m_dialog);
        setBusy(false);
        if (!done) {
            m_notice->announce(messagesOrText(done.error()));
            co_return;
        }
        m_dialog->accept();
        m_uploaded(target.path);
    }

    void setBusy(bool isBusy)
    {
        for (QWidget* widget : std::initializer_list<QWidget*>{m_source->parentWidget(), m_target, m_start})
            widget->setEnabled(!isBusy);
        m_progress->setVisible(isBusy);
    }

    ServerSession& m_server;
    QString m_cluster;
    std::function<void(const QString&)> m_uploaded;
    QDialog* m_dialog = nullptr;
    QLineEdit* m_source = makeLineEdit({}, Type::Code);
    QLineEdit* m_target = makeLineEdit({}, Type::Code);
    QProgressBar* m_progress = makeProgressBar(Tr::tr("Upload"));
    QLabel* m_activity =
        makeParagraph(Tr::tr("An upload that is cut off goes on later from where it stopped."), Type::Caption);
    Banner* m_notice = new Banner;
    QPushButton* m_start = makeButton(Tr::tr("Upload"), ButtonKind::Primary);
};

} // namespace

void openUploadDialog(QWidget* parent, ServerSession& server, const UploadOffer& offer,
                      const std::function<void(const QString&)>& uploaded)
{
    new UploadForm(parent, server, offer, uploaded);
}

} // namespace ty::ui
