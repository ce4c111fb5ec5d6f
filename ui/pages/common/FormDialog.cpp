#include "ui/pages/common/FormDialog.h"

#include "models/core/Text.h"
#include "models/document/FieldErrors.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

void openFormDialog(QWidget* parent, const QString& title, FieldSet* fields, const FormSaver& save, const QString& verb)
{
    QLabel* problem = makeParagraph({}, Type::Body, ColorRole::Danger);
    problem->hide();
    QPushButton* button = makeButton(verb.isEmpty() ? Tr::tr("Save") : verb, ButtonKind::Primary);
    constexpr int highest = 440;
    QWidget* form = fields;
    if (fields->sizeHint().height() > highest) {
        form = scrolling(padded(column({fields}), {0, 0, space::s, 0}));
        form->setFixedHeight(highest);
    }
    QDialog* dialog = openDialog(parent, title, column({form, problem}), {button});
    fields->firstEditor()->setFocus();

    const auto settle = [=](const Result<>& saved) {
        button->setEnabled(true);
        if (saved) {
            dialog->accept();
            return;
        }
        QList<FieldError> errors = saved.error().fields;
        for (FieldError& error : errors)
            error.field.prepend('.');
        const QString rest = messagesOf(fields->showErrors(errors));
        showText(problem, errors.isEmpty() ? saved.error().message : rest);
        if (QWidget* invalid = fields->firstInvalid())
            invalid->setFocus();
    };
    QObject::connect(button, &QPushButton::clicked, dialog, [=] {
        button->setEnabled(false);
        save(fields->values(), dialog, settle);
    });
}

} // namespace ty::ui
