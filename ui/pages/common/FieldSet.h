#pragma once

#include "ui/forms/CompoundEditor.h"
#include "ui/pages/common/EntryEditor.h"

#include <QGridLayout>

namespace ty::ui {

/// A form for the keys of a map. What it has no entry for, and what the user does not touch, stays exactly as it was.
class FieldSet : public CompoundEditor {
    Q_OBJECT
public:
    FieldSet(const QList<FormEntry>& entries, FormContext context, int columns = 6);

    void setEntries(const QList<FormEntry>& entries);
    void setValues(const DocumentNode& map);
    /// Without the keys that the other choices have made void.
    DocumentNode values() const;
    /// As if the user had entered it. The editor `from` shows the text already.
    void enter(const QString& key, const QString& text, const QWidget* from = nullptr);
    QWidget* firstEditor() const;
    QWidget* editorOf(const QString& key) const;

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

    /// A value on one line.
    static QString textOf(const DocumentNode& value);

private:
    struct Field {
        FormEntry entry;
        EntryEditor editor;
    };

    bool applies(const FormEntry& entry) const;
    void arrange();

    FormContext m_context;
    int m_columns;
    QGridLayout* m_grid = new QGridLayout;
    QList<Field> m_fields;
    DocumentNode m_values = DocumentNode::map();
};

} // namespace ty::ui
