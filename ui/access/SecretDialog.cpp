#include "ui/access/SecretDialog.h"

#include "models/domain/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QClipboard>

namespace ty::ui {

void revealSecret(QWidget* parent, const QString& title, const QString& secret, const QString& advice)
{
    auto* block = new TextBlock(secret, Type::Code);
    block->setAccessibleName(Tr::tr("Secret"));
    QPushButton* copy = makeButton(Tr::tr("Copy and close"), ButtonKind::Primary, "copy");
    QDialog* dialog = openDialog(parent, title,
                                 column({panel(padded(column({block}), space::s), "well"),
                                         makeParagraph(Tr::tr("It is shown only this once.") + ' ' + advice)}),
                                 {copy});
    setLabel(dialog->findChild<QPushButton*>("cancel"), Tr::tr("Close"));
    copy->setFocus();
    QObject::connect(copy, &QPushButton::clicked, dialog, [dialog, secret] {
        QApplication::clipboard()->setText(secret);
        dialog->accept();
    });
}

} // namespace ty::ui
