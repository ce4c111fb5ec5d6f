#pragma once

#include "models/client/api/Api.h"
#include "ui/pages/files/NetDiagram.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Notices.h"

#include <QPlainTextEdit>
#include <QStackedWidget>

namespace ty::ui {

class Picture;

/// One of a job's files as text, as a picture, or as a diagram of a Caffe network.
class FilePreview : public QWidget {
    Q_OBJECT
public:
    explicit FilePreview(Api& api);
    /// An entry without a path shows nothing.
    void showEntry(const QString& job, const FileEntry& entry);

private:
    struct Content {
        QImage image;
        std::optional<QString> text;
        CaffeNet net;
    };

    static Content interpret(const FileEntry& entry, const QByteArray& bytes);
    void showContent(const FileEntry& entry, const Content& content);
    Async<> load(Owner owner, QString job, FileEntry entry);
    /// Shows a message in place of a file.
    void explain(const QString& title, const QString& detail = {});

    Api& m_api;
    QString m_shownKey;
    ElidedLabel* m_note = new ElidedLabel(Type::Caption, ColorRole::Muted);
    ChoiceRow* m_form = new ChoiceRow({tr("Diagram"), tr("Text")}, ButtonKind::Filter);
    QStackedWidget* m_views = new QStackedWidget;
    Placeholder* m_placeholder = new Placeholder;
    QPlainTextEdit* m_text = new QPlainTextEdit;
    Picture* m_picture;
    NetDiagram* m_diagram = new NetDiagram;
    QWidget* m_diagramArea;
    LatestCall m_call;
};

} // namespace ty::ui
