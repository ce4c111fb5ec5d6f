#pragma once

#include <QWidget>

namespace ty::ui {

/// Names beside their colours, in up to `mostLines` lines. The nth name has the nth colour.
class Legend : public QWidget {
    Q_OBJECT
public:
    explicit Legend(int mostLines);
    const QStringList& names() const { return m_names; }
    void setNames(const QStringList& names);
    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<QRect> placesFor(int width) const;

    int m_mostLines;
    QStringList m_names;
};

} // namespace ty::ui
