#pragma once

#include "ui/pages/common/FieldRows.h"

#include <QPlainTextEdit>

namespace ty::ui {

/// With a cluster's name after it, the key of the entry for the item's location there.
inline constexpr QLatin1String locationKey("locations.");

/// The fields of a library item, in its flat form.
class ItemForm : public CompoundEditor {
    Q_OBJECT
public:
    ItemForm(LibraryKind kind, const QList<FormEntry>& entries, const FormContext& context);

    void setDocument(DocumentNode flat);
    /// With absolute paths.
    Result<LibraryItem> item() const;
    QString project() const { return m_fields->values().value("project").text; }

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

private:
    void addTemplateParts(QBoxLayout* layout, const FormContext& context);
    void loadTemplateParts(DocumentNode& flat);
    void followUrl(const QString& key);

    LibraryKind m_kind;
    QString m_serversHome;
    FieldSet* m_fields;
    // Only a template has these.
    QList<std::pair<QString, FieldRows*>> m_lists;
    FieldSet* m_options = nullptr;
    DocumentNode m_onlyDeclared; ///< It has no control, and is kept as it is.
    QPlainTextEdit* m_yaml = nullptr;
    FormField* m_yamlField = nullptr;
    Disclosure* m_more = nullptr;
    QLabel* m_warning = nullptr;
};

/// Sets a form's `kind` to venv or conda when its `path` turns out to be one. Only this computer's disk is looked at.
void recognizeEnvironmentKind(FieldSet* form, const FormContext& context);

} // namespace ty::ui
