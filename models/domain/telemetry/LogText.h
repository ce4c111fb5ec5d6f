#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace ty {

/// A colour as a terminal names it.
struct TerminalColor {
    enum class Kind { Default, Indexed, Rgb };
    Kind kind = Kind::Default;
    quint32 value = 0; ///< 0 to 255, or 0xRRGGBB.

    bool operator==(const TerminalColor&) const = default;
};

struct TextStyle {
    TerminalColor foreground;
    TerminalColor background;
    bool bold = false;
    bool faint = false;
    bool italic = false;
    bool underline = false;
    bool inverse = false;

    bool operator==(const TextStyle&) const = default;
};

struct StyledRun {
    qsizetype start = 0;
    qsizetype length = 0;
    TextStyle style;

    bool operator==(const StyledRun&) const = default;
};

struct StyledText {
    QString text;          ///< Free of control characters.
    QList<StyledRun> runs; ///< Only where the style is not the default.
};

/// One log line as a terminal would leave it: colours applied, tabs expanded, backspaces obeyed, other controls
/// dropped. `style` is the style in force before the line, and afterwards the one it leaves behind.
StyledText renderLogLine(QStringView line, TextStyle& style);
QString plainLogLine(QStringView line);

/// The last drawing of a line that carriage returns redraw.
QStringView lastDrawing(QStringView line);

} // namespace ty
