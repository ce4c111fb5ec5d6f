#pragma once

#include "models/domain/job/JobStatus.h"
#include "models/domain/telemetry/LogText.h"

#include <QColor>
#include <QFont>

namespace ty::ui {

/// Every colour, by its meaning. In resources/style.qss each is `@` and its key.
enum class ColorRole {
    Window,
    Surface,
    Sunken,
    Hover,
    Border,
    BorderStrong,
    Text,
    Muted,
    Disabled,
    Accent,
    AccentFill,
    AccentHover,
    OnAccent,
    AccentSoft,
    Success,
    SuccessSoft,
    Warning,
    WarningSoft,
    Danger,
    DangerFill,
    DangerSoft,
    NeutralSoft,
    Match,
    Selection,
};
constexpr auto enumKeys(ColorRole)
{
    return std::array{"window",   "surface",    "sunken",     "hover",       "border",     "borderStrong",
                      "text",     "muted",      "disabled",   "accent",      "accentFill", "accentHover",
                      "onAccent", "accentSoft", "success",    "successSoft", "warning",    "warningSoft",
                      "danger",   "dangerFill", "dangerSoft", "neutralSoft", "match",      "selection"};
}

/// A strong colour for text, on a soft one.
struct Tone {
    ColorRole strong = ColorRole::Muted;
    ColorRole soft = ColorRole::NeutralSoft;
};

enum class Type { Body, Strong, Caption, Heading, Title, Code };

namespace space {
constexpr int xs = 4;
constexpr int s = 8;
constexpr int m = 12;
constexpr int l = 16;
constexpr int xl = 20;
constexpr int radius = 8;
} // namespace space

namespace theme {

/// Styles the whole application. It may be called again at any time.
void apply(bool dark);
/// All of that but the style sheet. Under a sheet, each step of nesting widgets styles all of them again, so the first
/// window is put together between the two.
void prepare(bool dark);
bool isDark();

QColor color(ColorRole colorRole);
QColor seriesColor(qsizetype index);
QColor terminalColor(TerminalColor terminal, ColorRole fallback);
QFont font(Type type);
Tone toneOf(JobStatus status);

} // namespace theme
} // namespace ty::ui
