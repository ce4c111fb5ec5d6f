#pragma once

#include "models/viewmodels/TextTable.h"
#include "ui/widgets/CellLook.h"

#include <QStackedWidget>
#include <QTableView>

namespace ty::ui {

/// A table with pills and links in its cells. It selects whole rows, and by default one at a time.
class RowTable : public QTableView {
    Q_OBJECT
public:
    using Looks = std::function<CellLook(const QModelIndex&)>;

    RowTable(QAbstractItemModel* model, const QString& name, Looks looks);

    /// The column `stretched` takes the room that the others leave.
    void setColumnWidths(int stretched, std::initializer_list<std::pair<int, int>> widths);
    /// -1 if there is none.
    int selectedRow() const { return selectionModel()->selectedRows().value(0).row(); }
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

/// Gives `table` a row for each item. An item's key keeps its row selected.
template <class Value, class Key, class Cells>
void fillRows(TextTable& table, const QList<Value>& items, Key key, Cells cells)
{
    QStringList keys;
    QList<QStringList> rows;
    for (const Value& item : items) {
        keys << std::invoke(key, item);
        rows << std::invoke(cells, item);
    }
    table.setRows(keys, rows);
}

} // namespace ty::ui
