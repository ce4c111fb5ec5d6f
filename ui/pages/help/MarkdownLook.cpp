#include "ui/pages/help/MarkdownLook.h"

#include "models/presentation/Manual.h"
#include "ui/theme/Theme.h"

#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>

namespace ty::ui {
namespace {

constexpr int pageMargin = 2 * space::m;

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
        format.setLineHeight(3, QTextBlockFormat::LineDistanceHeight);
        format.setBottomMargin(isCodeBlock(block.next()) ? 0 : space::m);
    } else if (block.textList() && block.next().textList()) {
        format.setBottomMargin(space::xs);
    } else if (block.text() == QChar(QChar::ObjectReplacementCharacter)) {
        format.setLineHeight(100, QTextBlockFormat::ProportionalHeight);
    }
    cursor.setBlockFormat(format);
}

QTextCharFormat dressed(QTextCharFormat format, const QTextBlock& block, int width)
{
    const int level = block.blockFormat().headingLevel();
    if (format.isImageFormat()) {
        format.setProperty(QTextFormat::ImageWidth, width - 3 * pageMargin);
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
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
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

void applyMarkdownLook(QTextDocument& document, int width)
{
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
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
