#pragma once

#include <QAbstractTableModel>

#include <span>
#include <vector>

namespace ty {

/// A table whose rows are known by small numbers that never change. It is given the rows anew, and tells its views of
/// the difference, so that selections stay with their rows. That takes a few passes over numbers, however much differs.
class SlotTable : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }

protected:
    const std::vector<int>& rows() const { return m_rows; }
    /// -1 if it has none.
    int rowOf(int slot) const;
    void setRows(const std::vector<int>& next);

private:
    void insert(int first, std::span<const int> more);
    void reorder(const std::vector<int>& next);
    void remove(int first, int end);

    std::vector<int> m_rows;
    mutable std::vector<int> m_places; ///< By slot. Empty after a change, until it is needed.
};

} // namespace ty
