#include "models/viewmodels/curves/ComparisonModel.h"

namespace ty {

ComparisonModel::ComparisonModel(const CurveFeed& feed, QObject* parent) : QAbstractTableModel(parent), m_feed(feed)
{
    m_soon.setSingleShot(true);
    m_soon.setInterval(std::chrono::milliseconds(100));
    connect(&m_soon, &QTimer::timeout, this, &ComparisonModel::rebuild);
    connect(&feed, &CurveFeed::changed, this, [this](qsizetype index) {
        if (index < 0) {
            rebuild();
            return;
        }
        const CurveFeed::Entry& entry = m_feed.entries()[index];
        m_figures.insert(entry.id, CurveFigures::of(entry.curves, entry.job.value_or(Job{}).attempts));
        if (!m_soon.isActive())
            m_soon.start();
    });
}

void ComparisonModel::rebuild()
{
    QList<Comparison::Entry> entries;
    QList<Row> rows;
    for (qsizetype i = 0; const CurveFeed::Entry& entry : m_feed.entries()) {
        if (entry.job) {
            entries << Comparison::Entry{entry.job->spec, m_figures.value(entry.id), entry.results};
            rows << Row{i, entry.job->status(), {{m_feed.nameOf(entry)}, {label(entry.job->status())}}};
        }
        ++i;
    }
    const Comparison comparison = Comparison::of(entries);
    for (qsizetype i = 0; i < rows.size(); ++i)
        rows[i].cells << comparison.rows[i];
    const QStringList headings = QStringList{tr("Job"), tr("Status")} + comparison.headings;
    const bool keepsShape = headings == m_headings && rows.size() == m_rows.size() && !rows.isEmpty();
    if (keepsShape) {
        rearrange(rows);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        return;
    }
    beginResetModel();
    m_headings = headings;
    m_rows = sorted(rows);
    endResetModel();
}

void ComparisonModel::sort(int column, Qt::SortOrder order)
{
    m_sortedBy = column < 0 ? m_sortedBy : m_headings.value(column);
    m_order = order;
    rearrange(m_rows);
}

void ComparisonModel::rearrange(const QList<Row>& rows)
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QList<Row> before = std::exchange(m_rows, sorted(rows));
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    for (const QModelIndex& old : from) {
        const auto now = std::ranges::find(std::as_const(m_rows), before[old.row()].entry, &Row::entry);
        to << index(static_cast<int>(now - m_rows.cbegin()), old.column());
    }
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);
}

QList<ComparisonModel::Row> ComparisonModel::sorted(QList<Row> rows) const
{
    const qsizetype column = m_headings.indexOf(m_sortedBy);
    std::ranges::stable_sort(rows, [column, order = m_order](const Row& left, const Row& right) {
        const Comparison::Cell a = left.cells.value(column);
        const Comparison::Cell b = right.cells.value(column);
        const auto rank = [](const Comparison::Cell& cell) {
            if (cell.number)
                return 0;
            if (cell.text.isEmpty())
                return 2;
            return 1;
        };
        if (rank(a) != rank(b))
            return rank(a) < rank(b);
        return order == Qt::AscendingOrder ? std::tie(a.number, a.text) < std::tie(b.number, b.text)
                                           : std::tie(b.number, b.text) < std::tie(a.number, a.text);
    });
    return rows;
}

QVariant ComparisonModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || role != Qt::DisplayRole)
        return {};
    const QString text = cellAt(index).text.simplified();
    return text.isEmpty() ? "–" : text;
}

QVariant ComparisonModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

} // namespace ty
