#pragma once

#include <QLabel>
#include <QProgressBar>

namespace ty::ui {

/// A card with one figure.
class Tile : public QWidget {
public:
    explicit Tile(const QString& title);

    void setFigure(const QString& text);
    /// "2 of 4", with a bar.
    void setShare(double used, double total, const QString& unit = {});

protected:
    void resizeEvent(QResizeEvent*) override { fitBar(); }

private:
    void fitBar();

    bool m_hasShare = false;
    QLabel* m_figure;
    QProgressBar* m_bar;
};

} // namespace ty::ui
