#pragma once

#include "models/results/Comparison.h"
#include "models/viewmodels/curves/CurveFeed.h"

#include <QAbstractTableModel>

namespace ty {

/// A row for each job of a feed: its name, its status, and then the columns of a Comparison.
class ComparisonModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { Name, Status };

    explicit ComparisonModel(const CurveFeed& feed, QObject* parent = nullptr);

    /// The row's place in the feed.
    qsizetype entryAt(int row) const { return m_rows.at(row).entry; }
    JobStatus statusAt(int row) const { return m_rows.at(row).status; }
    Comparison::Cell cellAt(const QModelIndex& index) const
    {
        return m_rows.at(index.row()).cells.value(index.column());
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Numbers by their value, with empty cells last either way.
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Row {
        qsizetype entry = 0;
        JobStatus status = JobStatus::Queued;
        QList<Comparison::Cell> cells;
    };

    void rebuild();
    /// Takes the same number of rows, and keeps a selection on its job.
    void rearrange(const QList<Row>& rows);
    QList<Row> sorted(QList<Row> rows) const;

    const CurveFeed& m_feed;
    QHash<QString, QMap<QString, CurveFigures>> m_figures;
    QStringList m_headings;
    QList<Row> m_rows;
    QString m_sortedBy;
    Qt::SortOrder m_order = Qt::AscendingOrder;
    QTimer m_soon;
};

} // namespace ty
