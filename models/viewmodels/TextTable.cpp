#include "models/viewmodels/TextTable.h"

#include <QSet>

namespace ty {

void TextTable::setRows(const QStringList& keys, const QList<QStringList>& rows)
{
    const QSet<QString> wanted(keys.begin(), keys.end());
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (wanted.contains(m_keys[row]))
            continue;
        beginRemoveRows({}, row, row);
        m_keys.removeAt(row);
        m_rows.removeAt(row);
        endRemoveRows();
    }
    for (int row = 0; row < keys.size(); ++row) {
        const int from = static_cast<int>(m_keys.indexOf(keys[row], row));
        if (from < 0) {
            beginInsertRows({}, row, row);
            m_keys.insert(row, keys[row]);
            m_rows.insert(row, rows[row]);
            endInsertRows();
        } else if (from > row) {
            beginMoveRows({}, from, from, {}, row);
            m_keys.move(from, row);
            m_rows.move(from, row);
            endMoveRows();
        }
        if (std::exchange(m_rows[row], rows[row]) != rows[row])
            emit dataChanged(index(row, 0), index(row, columnCount() - 1));
    }
}

QVariant TextTable::data(const QModelIndex& index, int role) const
{
    return index.isValid() && role == Qt::DisplayRole ? m_rows[index.row()].value(index.column()) : QVariant();
}

QVariant TextTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_titles.value(section) : QVariant();
}

} // namespace ty
