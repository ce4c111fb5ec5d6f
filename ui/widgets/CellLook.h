#pragma once

#include "ui/widgets/StatusPill.h"

namespace ty::ui {

/// How one cell looks. Its text comes from the model.
struct CellLook {
    enum class Fold { None, Closed, Open, Inside };
    static constexpr int foldWidth = 20;

    ColorRole colorRole = ColorRole::Text;
    bool isLink = false;
    std::optional<Pill> pill;
    QString toolTip; ///< If empty, the text, when it does not fit.
    bool isStrong = false;
    // Each of these goes before the text.
    std::optional<qsizetype> swatch; ///< The index of a series.
    std::optional<double> bar;
    QList<float> sparkline;
    Fold fold = Fold::None;

    bool hasWarning = false; ///< A mark after the text.
    Qt::TextElideMode elision = Qt::ElideRight;
    bool dropsFigures = false; ///< Of "2 GPUs · 8 CPUs · 64 GiB", the last ones go whole if they do not fit.

    /// What is left of `inside` for the text.
    QRect textArea(const QRect& inside) const;
    QString shortened(QString text, const QFontMetrics& font, int room) const;
    void paintFigure(QPainter& painter, const QRect& inside) const;
};

} // namespace ty::ui
