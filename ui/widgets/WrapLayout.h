#pragma once

#include <QLayout>

namespace ty::ui {

/// A row whose items keep their size, and go on in a further line where it is too narrow.
class WrapLayout : public QLayout {
public:
    explicit WrapLayout(int gap);
    ~WrapLayout() override;

    void addItem(QLayoutItem* item) override { m_items << item; }
    int count() const override { return static_cast<int>(m_items.size()); }
    QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return itemAt(index) ? m_items.takeAt(index) : nullptr; }

    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override;
    QSize minimumSize() const override;
    QSize sizeHint() const override { return minimumSize(); }
    void setGeometry(const QRect& area) override;

private:
    QList<QRect> placesWithin(int width) const;

    QList<QLayoutItem*> m_items;
};

} // namespace ty::ui
