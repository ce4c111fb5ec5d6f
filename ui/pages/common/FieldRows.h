#pragma once

#include "ui/pages/common/FieldSet.h"
#include "ui/widgets/Disclosure.h"

#include <QPushButton>

namespace ty::ui {

/// A list of maps, each of which folds up to a line with its `name`.
class FieldRows : public CompoundEditor {
    Q_OBJECT
public:
    struct Wording {
        QString add;
        QString unnamed;
        QStringList briefKeys; ///< Whose values a folded row shows.
        QString titleKey = "name";
        QString mark; ///< Ends each folded row.
    };

    FieldRows(Wording wording, QList<FormEntry> entries, FormContext context);

    /// For the rows that are made from now on.
    void setEntries(const QList<FormEntry>& entries) { m_entries = entries; }
    /// Makes a widget that goes below each row's fields.
    void setFooter(std::function<QWidget*(FieldSet*)> make) { m_makeFooter = std::move(make); }
    void setRows(const DocumentNode& list);
    /// Without the new rows that nothing has been entered in. Null if there are none.
    DocumentNode rows() const;

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

private:
    struct Row {
        QWidget* widget;
        Disclosure* fold;
        FieldSet* fields;
        QLabel* error;
        bool isBlank;
    };

    Row addRow(const DocumentNode& values);
    void describe(const Row& row) const;
    void removeRow(QWidget* widget);

    Wording m_wording;
    std::function<QWidget*(FieldSet*)> m_makeFooter;
    QList<FormEntry> m_entries;
    FormContext m_context;
    QBoxLayout* m_layout;
    QPushButton* m_add;
    QList<Row> m_rows;
};

} // namespace ty::ui
