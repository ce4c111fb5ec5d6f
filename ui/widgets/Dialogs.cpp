#include "ui/widgets/Dialogs.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QEvent>

namespace ty::ui {

namespace {

/// As high as its wrapped text needs, also when that text arrives later.
class FittedDialog : public QDialog {
public:
    FittedDialog(QWidget* parent, int width) : QDialog(parent), m_width(width) {}

    void fit() { setFixedSize(m_width, layout()->totalHeightForWidth(m_width)); }

protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::LayoutRequest)
            fit();
        return QDialog::event(event);
    }

private:
    int m_width;
};

} // namespace

QDialog* openDialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons,
                    int width)
{
    auto* dialog = new FittedDialog(parent, width);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    QPushButton* cancel = makeButton(buttons.isEmpty() ? QDialog::tr("Close") : QDialog::tr("Cancel"));
    cancel->setObjectName("cancel");
    QBoxLayout* answers = row({stretch, cancel});
    for (QPushButton* button : buttons)
        answers->addWidget(button);
    dialog->setLayout(padded(
        column({new TextBlock(title, Type::Heading), content, stretch, gap(space::xs), answers}, space::m), space::xl));
    dialog->fit();
    buttons.value(buttons.size() - 1, cancel)->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    dialog->open();
    return dialog;
}

QDialog* confirm(QWidget* parent, const QString& question, QLayout* details, const QString& verb,
                 const std::function<void()>& confirmed)
{
    QPushButton* proceed = makeButton(verb, ButtonKind::Destructive);
    proceed->setObjectName("proceed");
    QDialog* dialog = openDialog(parent, question, details, {proceed});
    dialog->setWindowTitle(verb);
    auto* cancel = dialog->findChild<QPushButton*>("cancel");
    cancel->setDefault(true);
    cancel->setFocus();
    QObject::connect(proceed, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, confirmed);
    return dialog;
}

void choosePath(QWidget* parent, const QString& title, PathKind kind, const QString& start,
                const std::function<void(const QString&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title, start.startsWith('/') ? start : QDir::homePath());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (kind == PathKind::NewFile) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(start).suffix());
    } else if (kind == PathKind::Folder) {
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setFilter(QDir::AllDirs | QDir::Hidden | QDir::NoDotAndDotDot); // A venv is often `.venv`.
    } else {
        dialog->setFileMode(QFileDialog::ExistingFile);
    }
    dialog->resize(760, 480);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

} // namespace ty::ui
