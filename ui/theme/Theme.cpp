#include "ui/theme/Theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QProxyStyle>
#include <QRegularExpression>
#include <QResource>

namespace ty::ui::theme {
namespace {

struct Shades {
    QRgb light;
    QRgb dark;
};

// clang-format off
constexpr std::array<Shades, enumKeys(ColorRole{}).size()> colorRoles{{
    {0xf5f6f8, 0x121419}, // window
    {0xffffff, 0x1b1e25}, // surface
    {0xf8f9fb, 0x15171d}, // sunken
    {0xeef0f4, 0x262a33}, // hover
    {0xe1e4ea, 0x2d313c}, // border
    {0xc4c9d4, 0x464c5b}, // borderStrong
    {0x1a1e29, 0xe7e9ee}, // text
    {0x626b7f, 0x9aa2b4}, // muted
    {0xa5abb8, 0x5d6475}, // disabled
    {0x2a59d8, 0x86a8ff}, // accent
    {0x2f5fe0, 0x3a68e6}, // accentFill
    {0x244dc0, 0x4d79f0}, // accentHover
    {0xffffff, 0xffffff}, // onAccent
    {0xe9effe, 0x212c48}, // accentSoft
    {0x15773a, 0x62d08a}, // success
    {0xdff2e5, 0x193424}, // successSoft
    {0xa35200, 0xf0b05c}, // warning
    {0xfbecd9, 0x3a2c16}, // warningSoft
    {0xc2202a, 0xff8a8a}, // danger
    {0xcf2730, 0xcf3a42}, // dangerFill
    {0xfce5e6, 0x402023}, // dangerSoft
    {0xe9ebf0, 0x2b2f39}, // neutralSoft
    {0xffe58a, 0x6b5512}, // match
    {0xc9d9fd, 0x31467c}, // selection
}};

constexpr std::array<Shades, 12> seriesShades{{
    {0x2f5fe0, 0x6f97ff}, {0xe07f1f, 0xf2a24d}, {0x17945a, 0x4fcf8f}, {0xa645d0, 0xce8cf0},
    {0x0d93a8, 0x45c8dc}, {0xd63a6a, 0xf57fa3}, {0x84850f, 0xc5c64a}, {0x66708a, 0xa3acc2},
    {0xc42b1c, 0xff6b57}, {0x1f2a78, 0xd5dcff}, {0x7a4a21, 0xb98a5e}, {0x55b000, 0x9df04a},
}};

/// The sixteen colours of a terminal, each readable on its background.
constexpr std::array<Shades, 16> terminalShades{{
    {0x1a1e29, 0x4a5060}, {0xc2202a, 0xf47b7b}, {0x15773a, 0x62d08a}, {0x8f6400, 0xe5c06b},
    {0x2a59d8, 0x7ea2ff}, {0x9a36bf, 0xd190ee}, {0x0b7a8c, 0x58c7d8}, {0x737b8c, 0xcfd3dc},
    {0x626b7f, 0x848c9f}, {0xdc3540, 0xff9d9d}, {0x1b8f48, 0x86e3a8}, {0xa87700, 0xf3d68d},
    {0x3f6ff0, 0xa2bcff}, {0xb04fd6, 0xe2aef8}, {0x0f8fa3, 0x83dcea}, {0x8b93a3, 0xffffff},
}};
// clang-format on

bool darkInUse = false;
bool hasStyle = false;

QColor pick(Shades shades)
{
    return darkInUse ? shades.dark : shades.light;
}

class ConsoleStyle : public QProxyStyle {
public:
    ConsoleStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override
    {
        if (hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QPalette makePalette()
{
    QPalette palette(color(ColorRole::Surface), color(ColorRole::Window));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, color(ColorRole::Text));
        palette.setColor(QPalette::Disabled, role, color(ColorRole::Disabled));
    }
    palette.setColor(QPalette::Base, color(ColorRole::Surface));
    palette.setColor(QPalette::AlternateBase, color(ColorRole::Sunken));
    palette.setColor(QPalette::ToolTipBase, color(ColorRole::Surface));
    palette.setColor(QPalette::Highlight, color(ColorRole::Selection));
    palette.setColor(QPalette::PlaceholderText, color(ColorRole::Muted));
    palette.setColor(QPalette::Link, color(ColorRole::Accent));
    return palette;
}

QString makeStyleSheet()
{
    QString sheet = QString::fromUtf8(QResource(":/style.qss").uncompressedData());
    for (size_t i = 0; i < colorRoles.size(); ++i)
        sheet.replace(QRegularExpression('@' + keyOf(static_cast<ColorRole>(i)) + "\\b"),
                      color(static_cast<ColorRole>(i)).name());
    return sheet;
}

} // namespace

void prepare(bool dark)
{
    darkInUse = dark;
    if (!std::exchange(hasStyle, true)) {
        QApplication::setStyle(new ConsoleStyle);
        QApplication::setFont(font(Type::Body));
    }
    QApplication::setPalette(makePalette());
}

void apply(bool dark)
{
    prepare(dark);
    if (const QString sheet = makeStyleSheet(); sheet != qApp->styleSheet())
        qApp->setStyleSheet(sheet);
}

bool isDark()
{
    return darkInUse;
}
QColor color(ColorRole colorRole)
{
    return pick(colorRoles.at(static_cast<size_t>(colorRole)));
}
QColor seriesColor(qsizetype index)
{
    const QColor base = pick(seriesShades.at(index % seriesShades.size()));
    const size_t round = index / seriesShades.size() % 3;
    if (round == 0)
        return base;
    if (round == 1)
        return base.darker(165);
    return QColor::fromHsvF(base.hsvHueF(), base.hsvSaturationF() * 0.45F, 0.9F);
}

QColor terminalColor(TerminalColor terminal, ColorRole fallback)
{
    const auto value = static_cast<int>(terminal.value);
    if (terminal.kind != TerminalColor::Kind::Indexed)
        return terminal.kind == TerminalColor::Kind::Rgb ? QColor(terminal.value) : color(fallback);
    if (value < 16)
        return pick(terminalShades.at(value));
    if (const int grey = 8 + 10 * (value - 232); value >= 232)
        return {grey, grey, grey};
    const auto level = [](int step) { return step == 0 ? 0 : 55 + 40 * step; };
    return {level((value - 16) / 36), level((value - 16) / 6 % 6), level((value - 16) % 6)};
}

QFont font(Type type)
{
    const bool isCode = type == Type::Code;
    QFont font = QFontDatabase::systemFont(isCode ? QFontDatabase::FixedFont : QFontDatabase::GeneralFont);
    font.setFamilies({isCode ? "JetBrains Mono" : "Inter", font.family()});
    font.setStyleHint(isCode ? QFont::Monospace : QFont::SansSerif);
    constexpr std::array pixels{13, 13, 12, 15, 20, 12};
    font.setPixelSize(pixels.at(static_cast<size_t>(type)));
    if (type == Type::Strong || type == Type::Heading || type == Type::Title)
        font.setWeight(QFont::DemiBold);
    // Ligatures would draw `!=` and `->` as other signs than the ones that a job printed.
    if (isCode)
        font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

Tone toneOf(JobStatus status)
{
    switch (status) {
    case JobStatus::Queued:
    case JobStatus::Paused:
    case JobStatus::Stopping:
        return {ColorRole::Warning, ColorRole::WarningSoft};
    case JobStatus::Running:
        return {ColorRole::Accent, ColorRole::AccentSoft};
    case JobStatus::Completed:
        return {ColorRole::Success, ColorRole::SuccessSoft};
    case JobStatus::Failed:
        return {ColorRole::Danger, ColorRole::DangerSoft};
    default:
        return {};
    }
}

} // namespace ty::ui::theme
