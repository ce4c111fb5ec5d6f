#include "ui/pages/access/SecretDialog.h"

#include "models/core/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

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

} // namespace ty::ui
