#pragma once

#include <QPlainTextEdit>

namespace ty::ui {

/// Shows a unified diff, with its added and removed lines in colour.
class DiffView : public QPlainTextEdit {
public:
    explicit DiffView(const QString& text);
};

} // namespace ty::ui
