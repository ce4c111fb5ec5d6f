#pragma once

#include "models/core/Result.h"

#include <QWidget>

namespace ty::ui {

/// An editor of several values, which shows an error beside the one that it is about.
class CompoundEditor : public QWidget {
    Q_OBJECT
public:
    /// The fields are relative to the editor's own value: `.lr`, `[2].path`. Returns the errors that have no place
    /// here.
    virtual QList<FieldError> showErrors(QList<FieldError> errors) = 0;
    /// The first editor that shows an error.
    virtual QWidget* firstInvalid() const = 0;

signals:
    /// Only for the user's own edits. `key` is empty unless one named value was edited.
    void edited(const QString& key = {});
};

/// Editors of parts of one value, one below the other. An error goes to the last that has a place for it.
class EditorColumn : public CompoundEditor {
    Q_OBJECT
public:
    explicit EditorColumn(const QList<CompoundEditor*>& editors = {});
    void add(CompoundEditor* editor);

    QList<FieldError> showErrors(QList<FieldError> errors) override;
    QWidget* firstInvalid() const override;

private:
    QList<CompoundEditor*> m_editors;
};

} // namespace ty::ui
