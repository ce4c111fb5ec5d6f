#pragma once

#include "models/presentation/FormFields.h"
#include "ui/pages/common/FormContext.h"
#include "ui/widgets/Controls.h"

namespace ty::ui {

/// Chooses one of the library's items by name, or makes a new one.
class ItemPicker : public ComboBox {
    Q_OBJECT
public:
    ItemPicker(FormEntry entry, FormContext context);

    const QString& name() const { return m_name; }
    /// A name that the library lacks stays on offer while it is chosen.
    void setName(const QString& name);
    void showPopup() override;

signals:
    /// Only for the user's own choice.
    void picked();

private:
    void fill();
    void take(int index);

    FormEntry m_entry;
    FormContext m_context;
    QString m_name;
};

} // namespace ty::ui
