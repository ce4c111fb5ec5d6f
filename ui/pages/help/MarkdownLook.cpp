#include "ui/pages/help/MarkdownLook.h"

#include "models/presentation/Manual.h"
#include "ui/theme/Theme.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextEdit>
#include <QTextTable>

namespace ty::ui {
namespace {

constexpr int pageMargin = 2 * space::m;
constexpr QChar barInTable(0xE000); // From Unicode's private area.
constexpr QChar nothingToSee(0x200B);

bool isCodeBlock(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

void dressBlock(const QTextBlock& block)
{
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    format.setLineHeight(120, QTextBlockFormat::ProportionalHeight);
    format.setTopMargin(0);
    format.setBottomMargin(cursor.currentTable() ? 0 : space::m);
    if (format.headingLevel() > 0) {
        format.setTopMargin(format.headingLevel() == 1 ? 0 : space::xl);
    } else if (isCodeBlock(block)) {
        format.setBackground(theme::color(ColorRole::Sunken));
        format.setNonBreakableLines(false);
        format.setLineHeight(100, QTextBlockFormat::ProportionalHeight); // More would leave stripes.
        format.setTextIndent(space::s);
        format.setBottomMargin(isCodeBlock(block.next()) ? 0 : space::m);
    } else if (block.textList() && block.next().textList()) {
        format.setBottomMargin(space::xs);
    } else if (block.text() == QChar(QChar::ObjectReplacementCharacter)) {
        format.setLineHeight(100, QTextBlockFormat::ProportionalHeight);
    } else if (block.text() == nothingToSee) {
        format.setLineHeight(1, QTextBlockFormat::FixedHeight);
        format.setBottomMargin(0);
    }
    cursor.setBlockFormat(format);
}

QTextCharFormat dressed(QTextCharFormat format, const QTextBlock& block, int width)
{
    const int level = block.blockFormat().headingLevel();
    if (format.isImageFormat()) {
        format.setProperty(QTextFormat::ImageWidth, static_cast<double>(width));
    } else if (level > 0) {
        format.setFont(theme::font(std::array{Type::Title, Type::Heading, Type::Strong}.at(std::min(level, 3) - 1)));
        format.clearProperty(QTextFormat::FontSizeAdjustment);
        format.setAnchor(true);
        format.setAnchorNames({Manual::anchorOf(block.text())});
    } else if (format.fontFixedPitch() || isCodeBlock(block)) {
        format.clearProperty(QTextFormat::FontPointSize);
        format.setFont(theme::font(Type::Code));
        format.setFontFixedPitch(true);
    }
    if (!format.anchorHref().isEmpty())
        format.setForeground(theme::color(ColorRole::Accent));
    return format;
}

void dressTable(QTextTable& table)
{
    QTextTableFormat format = table.format();
    format.setWidth(QTextLength(QTextLength::PercentageLength, 99));
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(theme::color(ColorRole::Border));
    format.setCellSpacing(0);
    format.setCellPadding(6);
    format.setTopMargin(space::s);
    format.setBottomMargin(space::m);
    table.setFormat(format);
}

} // namespace

QString forQtMarkdown(const QString& markdown)
{
    QString text = markdown;
    // Qt would take the table's first cell for more code.
    text.replace("```\n\n|", QString("```\n\n%1\n\n|").arg(nothingToSee));
    // Qt keeps the backslash inside code.
    static const QRegularExpression row("^\\|.*", QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : row.globalMatch(markdown)) {
        if (match.captured().contains("\\|"))
            text.replace(match.captured(), match.captured().replace("\\|", barInTable));
    }
    return text;
}

int pictureWidthIn(const QTextEdit& view)
{
    return view.width() - 3 * pageMargin;
}

void applyMarkdownLook(QTextEdit& view)
{
    QTextDocument& document = *view.document();
    const int width = pictureWidthIn(view);
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    for (QTextCursor bar = document.find(barInTable); !bar.isNull(); bar = document.find(barInTable, bar))
        bar.insertText("|");
    document.setDocumentMargin(pageMargin);
    document.setIndentWidth(space::xl);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        dressBlock(block);
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(dressed(range.format, block, width));
        }
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            dressTable(*table);
    }
    cursor.endEditBlock();
}

} // namespace ty::ui
