#pragma once

#include "ui/theme/Theme.h"

#include <QLabel>
#include <QTextEdit>

// Each of these shows its text as plain text, whatever is in it.
namespace ty::ui {

QLabel* makeLabel(const QString& text = {}, Type type = Type::Body, ColorRole colorRole = ColorRole::Text);
/// As high as a button, so that it stands in the same place on pages that have none.
QLabel* makePageTitle(const QString& text);
QLabel* makeParagraph(const QString& text = {}, Type type = Type::Body, ColorRole colorRole = ColorRole::Muted);
void setColorRole(QLabel* label, ColorRole colorRole);
/// Hides the label while the text is empty.
void showText(QLabel* label, const QString& text);
QString plainTip(const QString& text);

/// One line that gives way with an ellipsis, and then has the whole text as its tool tip.
class ElidedLabel : public QLabel {
    Q_OBJECT
public:
    explicit ElidedLabel(Type type = Type::Body, ColorRole colorRole = ColorRole::Text);
    QSize minimumSizeHint() const override { return {20, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

/// Selectable text that is as high as it needs to be. Unlike a label, it can break inside a long path.
class TextBlock : public QTextEdit {
    Q_OBJECT
public:
    explicit TextBlock(const QString& text = {}, Type type = Type::Body);

    /// Leaves a selection alone if the text is the same.
    void setContent(const QString& text);
    const QString& content() const { return m_content; }
    QSize sizeHint() const override { return {100, heightForWidth(width())}; }
    QSize minimumSizeHint() const override { return {40, fontMetrics().height()}; }
    int heightForWidth(int width) const override;

protected:
    QMimeData* createMimeDataFromSelection() const override;

private:
    bool m_isCode;
    QString m_content;
};

} // namespace ty::ui
