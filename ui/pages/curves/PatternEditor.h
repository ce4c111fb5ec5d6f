#pragma once

#include "ui/forms/FormField.h"

#include <QPlainTextEdit>

namespace ty::ui {

/// A job's curve patterns, one on each line.
class PatternEditor : public FormField {
    Q_OBJECT
public:
    PatternEditor();

    QStringList patterns() const;
    void setPatterns(const QStringList& patterns);

signals:
    void edited();

private:
    QPlainTextEdit* text() const { return static_cast<QPlainTextEdit*>(editor()); }
};

} // namespace ty::ui
