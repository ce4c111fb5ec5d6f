#pragma once

#include "ui/widgets/CellLook.h"

#include <QStackedWidget>
#include <QTableView>

namespace ty::ui {

/// A quiet table of whole rows, with pills and links in its cells.
class RowTable : public QTableView {
    Q_OBJECT
public:
    using Looks = std::function<CellLook(const QModelIndex&)>;

    RowTable(QAbstractItemModel* model, const QString& name, Looks looks);

    CellLook lookOf(const QModelIndex& index) const { return m_looks(index); }
    const QPersistentModelIndex& hovered() const { return m_hovered; }

signals:
    /// By the arrow of a row that has a fold, or by Right and Left.
    void foldRequested(const QModelIndex& index, bool open);
    void linkClicked(const QModelIndex& index);
    /// By Enter or a double click.
    void opened(const QModelIndex& index);

protected:
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool foldAt(QPoint at);

    Looks m_looks;
    QPersistentModelIndex m_hovered;
};

/// A card whose first page is the placeholder, and whose second is the table.
QStackedWidget* makeCardOf(QWidget* placeholder, RowTable* table);

} // namespace ty::ui
