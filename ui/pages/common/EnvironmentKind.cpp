#include "ui/pages/common/EnvironmentKind.h"

#include "models/client/transfer/LocalFiles.h"
#include "models/core/Background.h"
#include "ui/pages/common/PathChoice.h"

namespace ty::ui {

void recognizeEnvironmentKind(FieldSet* form, const FormContext& context)
{
    QObject::connect(form, &CompoundEditor::edited, form,
                     [form, context, latest = std::make_shared<LatestCall>()](const QString& key) {
                         latest->abandon();
                         const bool isElsewhere =
                             context.server->isRemote() || (context.cluster && !context.cluster().isEmpty());
                         if (isElsewhere || key != "path" || form->values().value("kind").text == "host")
                             return;
                         const auto look = [folder = typedPath(form->values().value("path").text)](
                                               const Cancelled&) -> QString { return kindOfEnvironmentAt(folder); };
                         inBackground(look).then(latest->next(), [form](const QString& kind) {
                             if (!kind.isEmpty() && kind != form->values().value("kind").text)
                                 form->enter("kind", kind);
                         });
                     });
}

} // namespace ty::ui
