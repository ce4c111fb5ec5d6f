#include "models/domain/telemetry/LogText.h"

#include <algorithm>

namespace ty {
namespace {

constexpr char16_t escape = 0x1B;

/// Reads `5;N` or `2;R;G;B`, which follow the codes 38 and 48.
TerminalColor extendedColor(const QList<int>& codes, qsizetype& i)
{
    const auto next = [&] { return static_cast<quint32>(std::clamp(codes.value(++i), 0, 255)); };
    const quint32 mode = next();
    if (mode == 5)
        return {TerminalColor::Kind::Indexed, next()};
    if (mode != 2)
        return {};
    quint32 rgb = 0;
    for (int channel = 0; channel < 3; ++channel)
        rgb = rgb << 8 | next();
    return {TerminalColor::Kind::Rgb, rgb};
}

void applyGraphics(QStringView parameters, TextStyle& style)
{
    QList<int> codes;
    const QString list = parameters.toString().replace("::", ":").replace(':', ';');
    for (const QStringView code : QStringView(list).tokenize(u';'))
        codes << code.toInt();
    for (qsizetype i = 0; i < codes.size(); ++i) {
        const int code = codes[i];
        const int group = code / 10;
        const auto digit = static_cast<quint32>(code % 10);
        if (code == 0) {
            style = {};
        } else if (code == 1 || code == 2 || code == 22) {
            style.bold = code == 1;
            style.faint = code == 2;
        } else if (code == 3 || code == 23) {
            style.italic = code == 3;
        } else if (code == 4 || code == 24) {
            style.underline = code == 4;
        } else if (code == 7 || code == 27) {
            style.inverse = code == 7;
        } else if (group == 3 || group == 4 || group == 9 || group == 10) {
            TerminalColor& color = group == 3 || group == 9 ? style.foreground : style.background;
            if (digit < 8)
                color = {TerminalColor::Kind::Indexed, digit + (group >= 9 ? 8 : 0)};
            else
                color = digit == 8 ? extendedColor(codes, i) : TerminalColor{};
        }
    }
}

/// Consumes the escape sequence at `i`, and leaves `i` on its last character.
void readEscape(QStringView line, qsizetype& i, TextStyle& style)
{
    const auto skipWhile = [&](auto condition) {
        while (i < line.size() && condition(line[i].unicode()))
            ++i;
    };
    if (++i >= line.size())
        return;
    if (line[i] == '[') {
        const qsizetype start = ++i;
        skipWhile([](char16_t c) { return c >= 0x20 && c < 0x40; });
        if (i < line.size() && line[i] == 'm')
            applyGraphics(line.sliced(start, i - start), style);
    } else if (line[i] == ']') { // A title or a link, ended by BEL or by ESC and a backslash.
        skipWhile([](char16_t c) { return c != '\a' && c != escape; });
        if (i < line.size() && line[i] == escape)
            ++i;
    } else {
        skipWhile([](char16_t c) { return c >= 0x20 && c < 0x30; });
    }
}

void appendStyled(StyledText& out, QStringView text, const TextStyle& style)
{
    if (style != TextStyle{}) {
        const bool continues = !out.runs.isEmpty() && out.runs.last().style == style
                               && out.runs.last().start + out.runs.last().length == out.text.size();
        if (continues)
            out.runs.last().length += text.size();
        else
            out.runs << StyledRun{out.text.size(), text.size(), style};
    }
    out.text += text;
}

void eraseLast(StyledText& out)
{
    out.text.chop(!out.text.isEmpty() && out.text.back().isLowSurrogate() ? 2 : 1);
    if (out.runs.isEmpty())
        return;
    StyledRun& run = out.runs.last();
    run.length = std::min(run.length, out.text.size() - run.start);
    if (run.length <= 0)
        out.runs.removeLast();
}

} // namespace

StyledText renderLogLine(QStringView line, TextStyle& style)
{
    StyledText out;
    qsizetype backspaces = 0; // They only move the cursor, so they take effect when more text comes.
    for (qsizetype i = 0; i < line.size(); ++i) {
        const QChar c = line[i];
        if (c == escape) {
            readEscape(line, i, style);
        } else if (c == '\b') {
            ++backspaces;
        } else if (c == '\t' || c.category() != QChar::Other_Control) {
            for (; backspaces > 0; --backspaces)
                eraseLast(out);
            const bool breaksLine = c == QChar::LineSeparator || c == QChar::ParagraphSeparator;
            const QStringView spaces = u"        ";
            QStringView shown = line.sliced(i, 1);
            if (c == '\t')
                shown = spaces.first(8 - out.text.size() % 8);
            else if (breaksLine)
                shown = spaces.first(1);
            appendStyled(out, shown, style);
        }
    }
    return out;
}

QString plainLogLine(QStringView line)
{
    TextStyle style;
    return renderLogLine(lastDrawing(line), style).text;
}

QStringView lastDrawing(QStringView line)
{
    for (qsizetype at = line.lastIndexOf('\r'); at >= 0; at = line.lastIndexOf('\r')) {
        TextStyle style;
        if (const QStringView drawing = line.sliced(at + 1); !renderLogLine(drawing, style).text.isEmpty())
            return drawing;
        line = line.first(at);
    }
    return line;
}

} // namespace ty
