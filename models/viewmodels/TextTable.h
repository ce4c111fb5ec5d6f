#pragma once

#include <QAbstractTableModel>
#include <QStringList>

namespace ty {

/// A short table of texts that is replaced as a whole. Rows are known by keys, so a selection stays on its row.
class TextTable : public QAbstractTableModel {
public:
    TextTable(QStringList titles, QObject* parent) : QAbstractTableModel(parent), m_titles(std::move(titles)) {}

    void setRows(const QStringList& keys, const QList<QStringList>& rows);

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_titles.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList m_titles;
    QStringList m_keys;
    QList<QStringList> m_rows;
};

} // namespace ty
