#pragma once

#include "ui/theme/Theme.h"

namespace ty::ui {

/// How the log and the terminal paint a program's text style.
struct StyledColor {
    QColor foreground;
    QColor background; ///< Invalid for none.
    QFont font;

    static StyledColor of(const TextStyle& style, QFont font)
    {
        const bool hasBackground = style.inverse || style.background.kind != TerminalColor::Kind::Default;
        QColor foreground = theme::terminalColor(style.foreground, ColorRole::Text);
        QColor background = theme::terminalColor(style.background, ColorRole::Sunken);
        if (style.inverse)
            std::swap(foreground, background);
        // The theme's colours are made for text, so a program's pair of them may not tell text from background.
        if (hasBackground && std::abs(qGray(foreground.rgb()) - qGray(background.rgb())) < 80)
            foreground = qGray(background.rgb()) < 140 ? Qt::white : Qt::black;
        if (style.faint)
            foreground.setAlphaF(0.65F);
        font.setBold(style.bold);
        font.setItalic(style.italic);
        font.setUnderline(style.underline);
        return {foreground, hasBackground ? background : QColor(), font};
    }
};

} // namespace ty::ui
