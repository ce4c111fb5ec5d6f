#include "ui/widgets/Labels.h"

#include "ui/widgets/Layout.h"

#include <QEvent>
#include <QMimeData>
#include <QPainter>
#include <QTextDocumentFragment>
#include <QtMath>

namespace ty::ui {
namespace {

QLabel* dressed(QLabel* label, Type type, ColorRole colorRole)
{
    label->setTextFormat(Qt::PlainText);
    label->setFont(theme::font(type));
    label->setProperty("ink", keyOf(colorRole));
    return label;
}

/// With a word joiner, so that a line does not break between `--` and its option.
QString unbrokenDash()
{
    return QStringLiteral("-\u2060");
}

} // namespace

QLabel* makeLabel(const QString& text, Type type, ColorRole colorRole)
{
    QLabel* label = dressed(new QLabel, type, colorRole);
    label->setText(text);
    return label;
}

QLabel* makePageTitle(const QString& text)
{
    QLabel* label = makeLabel(text, Type::Title);
    label->setMinimumHeight(30);
    return label;
}

QLabel* makeParagraph(const QString& text, Type type, ColorRole colorRole)
{
    QLabel* label = makeLabel(text, type, colorRole);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    return label;
}

void setColorRole(QLabel* label, ColorRole colorRole)
{
    restyle(label, "ink", keyOf(colorRole));
}

void showText(QLabel* label, const QString& text)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

ElidedLabel::ElidedLabel(Type type, ColorRole colorRole)
{
    dressed(this, type, colorRole);
}

bool ElidedLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(sizeHint().width() > width() ? plainTip(text()) : QString());
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    const bool fits = sizeHint().width() <= width();
    QPainter(this).drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                            fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

TextBlock::TextBlock(const QString& text, Type type) : m_isCode(type == Type::Code)
{
    setReadOnly(true);
    setFont(theme::font(type));
    setFocusPolicy(Qt::ClickFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(0);
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setContent(text);
}

void TextBlock::setContent(const QString& text)
{
    if (std::exchange(m_content, text) == text)
        return;
    setPlainText(m_isCode ? QString(text).replace('-', unbrokenDash()) : text);
    updateGeometry();
}

QMimeData* TextBlock::createMimeDataFromSelection() const
{
    auto* copied = new QMimeData;
    copied->setText(textCursor().selection().toPlainText().replace(unbrokenDash(), "-"));
    return copied;
}

int TextBlock::heightForWidth(int width) const
{
    const std::unique_ptr<QTextDocument> trial(document()->clone());
    trial->setDocumentMargin(0);
    trial->setTextWidth(width);
    return qCeil(trial->size().height());
}

} // namespace ty::ui
