#include "models/viewmodels/jobs/SlotTable.h"

namespace ty {
namespace {

/// With more stretches than this, rows come and go at the end, and are put in place by one change of the layout.
constexpr size_t fewStretches = 8;

std::vector<int> placesIn(const std::vector<int>& rows)
{
    std::vector<int> places(rows.empty() ? 0 : std::ranges::max(rows) + 1, -1);
    for (int row = 0; const int slot : rows)
        places[slot] = row++;
    return places;
}

int placeOf(const std::vector<int>& places, int slot)
{
    return slot >= 0 && slot < std::ssize(places) ? places[slot] : -1;
}

/// One list of rows, as seen from another.
struct Difference {
    std::vector<int> shared;
    std::vector<int> own;
    std::vector<std::pair<int, int>> ownStretches;

    Difference(const std::vector<int>& rows, const std::vector<int>& other)
    {
        const std::vector<int> places = placesIn(other);
        shared.reserve(rows.size());
        for (int row = 0; row < std::ssize(rows); ++row) {
            const bool isShared = placeOf(places, rows[row]) >= 0;
            (isShared ? shared : own).push_back(rows[row]);
            if (isShared)
                continue;
            if (ownStretches.empty() || ownStretches.back().second != row)
                ownStretches.emplace_back(row, row);
            ++ownStretches.back().second;
        }
    }
};

} // namespace

int SlotTable::rowOf(int slot) const
{
    if (m_places.empty())
        m_places = placesIn(m_rows);
    return placeOf(m_places, slot);
}

void SlotTable::setRows(const std::vector<int>& next)
{
    if (next == m_rows)
        return;
    const Difference before(m_rows, next);
    const Difference after(next, m_rows);
    if (before.ownStretches.size() + after.ownStretches.size() > fewStretches) {
        std::vector<int> all = next;
        all.insert(all.end(), before.own.begin(), before.own.end());
        insert(rowCount(), after.own);
        reorder(all);
        remove(static_cast<int>(next.size()), rowCount());
        return;
    }
    for (auto stretch = before.ownStretches.rbegin(); stretch != before.ownStretches.rend(); ++stretch)
        remove(stretch->first, stretch->second);
    reorder(after.shared);
    for (const auto& [first, end] : after.ownStretches)
        insert(first, std::span(next).subspan(first, end - first));
}

void SlotTable::insert(int first, std::span<const int> more)
{
    if (more.empty())
        return;
    beginInsertRows({}, first, first + static_cast<int>(more.size()) - 1);
    m_rows.insert(m_rows.begin() + first, more.begin(), more.end());
    m_places.clear();
    endInsertRows();
}

void SlotTable::reorder(const std::vector<int>& next)
{
    if (next == m_rows)
        return;
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<int> before = std::exchange(m_rows, next);
    m_places.clear();
    const QModelIndexList from = persistentIndexList();
    QModelIndexList to;
    for (const QModelIndex& old : from)
        to << index(rowOf(before[old.row()]), old.column());
    changePersistentIndexList(from, to);
    emit layoutChanged({}, VerticalSortHint);
}

void SlotTable::remove(int first, int end)
{
    if (first == end)
        return;
    beginRemoveRows({}, first, end - 1);
    m_rows.erase(m_rows.begin() + first, m_rows.begin() + end);
    m_places.clear();
    endRemoveRows();
}

} // namespace ty
