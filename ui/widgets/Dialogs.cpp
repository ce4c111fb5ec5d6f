#include "ui/widgets/Dialogs.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QClipboard>
#include <QDesktopServices>
#include <QDir>
#include <QEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QScreen>
#include <QWindow>

namespace ty::ui {

Dialog::Dialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons, int width)
    : QDialog(parent), m_width(width), m_cancel(makeButton(buttons.isEmpty() ? tr("Close") : tr("Cancel"))),
      m_last(buttons.value(buttons.size() - 1, m_cancel))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    QBoxLayout* answers = row({stretch, m_cancel});
    for (QPushButton* button : buttons)
        answers->addWidget(button);
    setLayout(padded(column({new TextBlock(title, Type::Heading), content, stretch, gap(space::xs), answers}, space::m),
                     space::xl));
    fit();
    m_last->setDefault(true);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
}

void Dialog::fit()
{
    const QSize before = size();
    setFixedSize(m_width, layout()->totalHeightForWidth(m_width));
    if (!isVisible() || size() == before)
        return;
    // A window that is resized before it is on screen may lose its place. One that is there only stays in reach.
    QRect place = frameGeometry();
    if (parentWidget() && !windowHandle()->isExposed())
        place.moveCenter(parentWidget()->window()->geometry().center());
    const QRect room = screen()->availableGeometry();
    place.moveTop(std::max(room.top(), std::min(place.top(), room.bottom() + 1 - place.height())));
    if (place != frameGeometry() || !windowHandle()->isExposed())
        move(place.topLeft());
}

bool Dialog::event(QEvent* event)
{
    if (event->type() == QEvent::LayoutRequest)
        fit();
    return QDialog::event(event);
}

Dialog* openDialog(QWidget* parent, const QString& title, QLayout* content, const QList<QPushButton*>& buttons,
                   int width)
{
    auto* dialog = new Dialog(parent, title, content, buttons, width);
    dialog->open();
    return dialog;
}

void openCopyDialog(QWidget* parent, const QString& title, QLayout* content, QPushButton* copy, const QString& text,
                    int width)
{
    Dialog* dialog = openDialog(parent, title, content, {copy}, width);
    setLabel(dialog->cancelButton(), QDialog::tr("Close"));
    copy->setFocus();
    QObject::connect(copy, &QPushButton::clicked, dialog, [dialog, text] {
        QGuiApplication::clipboard()->setText(text);
        dialog->accept();
    });
}

void revealSecret(QWidget* parent, const QString& title, const QString& secret, const QString& advice)
{
    auto* block = new TextBlock(secret, Type::Code);
    block->setAccessibleName(Tr::tr("Secret"));
    QPushButton* copy = makeButton(Tr::tr("Copy and close"), ButtonKind::Primary, "copy");
    openCopyDialog(parent, title,
                   column({panel(padded(column({block}), space::s), "well"),
                           makeParagraph(Tr::tr("It is shown only this once.") + ' ' + advice)}),
                   copy, secret);
}

void showFolder(QWidget* parent, const QString& path)
{
    if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path)))
        openCopyDialog(parent, Tr::tr("No file manager could be started"), column({new TextBlock(path, Type::Code)}),
                       makeButton(Tr::tr("Copy the path"), ButtonKind::Primary), path);
}

Dialog* confirm(QWidget* parent, const QString& question, QLayout* details, const QString& verb,
                const std::function<void()>& confirmed)
{
    QPushButton* proceed = makeButton(verb, ButtonKind::Destructive);
    Dialog* dialog = openDialog(parent, question, details, {proceed});
    dialog->setWindowTitle(verb);
    auto* cancel = dialog->cancelButton();
    cancel->setDefault(true);
    cancel->setFocus();
    QObject::connect(proceed, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, confirmed);
    return dialog;
}

Dialog* confirm(QWidget* parent, const QString& question, const QString& details, const QString& verb,
                const std::function<void()>& confirmed)
{
    return confirm(parent, question, column({makeParagraph(details)}), verb, confirmed);
}

void choosePath(QWidget* parent, const QString& title, PathKind kind, const QString& start,
                const std::function<void(const QString&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title, isAbsolute(start) ? start : QDir::homePath());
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
