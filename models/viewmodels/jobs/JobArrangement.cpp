#include "models/viewmodels/jobs/JobArrangement.h"

#include "models/core/Text.h"

#include <QCollator>

namespace ty {
namespace {

/// Puts rows in order, by their values and not by what their cells say.
class Ranking {
public:
    struct Rank {
        int slot = 0;
        const JobSummary* job = nullptr;
        const JobSummary* head = nullptr;
        JobColumns::SortKey key; ///< The head's.
    };

    Ranking(const JobArrangement& arrangement, const JobShelf& shelf, Time clock)
        : m_column(arrangement.column), m_isAscending(arrangement.order == Qt::AscendingOrder), m_shelf(shelf),
          m_clock(clock)
    {
        // So that run-2 comes before run-10. The C locale's collator cannot do that.
        if (QLocale().language() == QLocale::C)
            m_collator.setLocale(QLocale::English);
        m_collator.setNumericMode(true);
        m_collator.setCaseSensitivity(Qt::CaseInsensitive);
    }

    Rank rankOf(int slot) const
    {
        const JobSummary& job = m_shelf.at(slot);
        const JobSummary& head = m_shelf.headOf(job);
        return {slot, &job, &head, keyOf(head)};
    }

    bool precedes(const Rank& a, const Rank& b) const
    {
        if (a.head != b.head)
            return precedes(a.key, *a.head, b.key, *b.head);
        // Whichever way the list is sorted, the sweep's row is first, and by time its jobs come as they were made.
        if (a.job == a.head || b.job == b.head || m_column == JobColumns::Created)
            return std::tuple(a.job != a.head, a.job->listedAt, a.slot)
                   < std::tuple(b.job != b.head, b.job->listedAt, b.slot);
        return precedes(keyOf(*a.job), *a.job, keyOf(*b.job), *b.job);
    }

    std::vector<Rank> sorted(const JobArrangement::Slots& rows) const
    {
        std::vector<Rank> ranks;
        ranks.reserve(rows.size());
        for (const int slot : rows)
            ranks.push_back(rankOf(slot));
        std::ranges::sort(ranks, [this](const Rank& a, const Rank& b) { return precedes(a, b); });
        return ranks;
    }

private:
    using Key = JobColumns::SortKey;

    Key keyOf(const JobSummary& job) const { return JobColumns::sortKeyOf(job, m_column, m_clock); }

    bool precedes(const Key& aKey, const JobSummary& a, const Key& bKey, const JobSummary& b) const
    {
        const int byText = aKey.text == bKey.text ? 0 : m_collator.compare(aKey.text, bKey.text);
        const bool isLess = byText != 0
                                ? byText < 0
                                : std::tie(aKey.figures, a.listedAt, a.id) < std::tie(bKey.figures, b.listedAt, b.id);
        return &a != &b && isLess == m_isAscending;
    }

    int m_column;
    bool m_isAscending;
    const JobShelf& m_shelf;
    Time m_clock;
    QCollator m_collator;
};

} // namespace

bool JobArrangement::matches(const JobShelf& shelf, int slot) const
{
    if (slot < kept.size() && kept.testBit(slot))
        return true;
    const JobSummary& job = shelf.at(slot);
    if ((!project.isEmpty() && job.project != project) || (!statuses.isEmpty() && !statuses.contains(job.status)))
        return false;
    if (query.isEmpty() || (query.startsWith(u"j-") && job.id.startsWith(query)))
        return true;
    const QString cause = job.status == JobStatus::Failed ? job.reason.text : QString();
    return matchesWords(QStringList{job.name, job.description, job.project, job.owner, job.cluster, job.environment,
                                    job.gpuType, label(job.status), cause}
                            .join('\n'),
                        query);
}

bool JobArrangement::shows(const JobShelf& shelf, int slot) const
{
    const JobSummary& job = shelf.at(slot);
    if (job.isSweep())
        return std::ranges::any_of(shelf.sweeps.value(job.id).members,
                                   [&](int member) { return matches(shelf, member); });
    return (job.group.isEmpty() || openSweeps.contains(job.group)) && matches(shelf, slot);
}

JobArrangement::Slots JobArrangement::arrange(const JobShelf& shelf, Time clock, const Cancelled& cancelled) const
{
    Slots rows;
    for (int slot = 0; slot < shelf.jobs.size() && !cancelled; ++slot) {
        if (shelf.jobs.at(slot) && shows(shelf, slot))
            rows.push_back(slot);
    }
    return cancelled ? Slots() : merge(shelf, clock, {}, rows);
}

JobArrangement::Slots JobArrangement::merge(const JobShelf& shelf, Time clock, const Slots& rows,
                                            const Slots& more) const
{
    const Ranking ranking(*this, shelf, clock);
    Slots merged;
    merged.reserve(rows.size() + more.size());
    auto rest = rows.begin();
    for (const Ranking::Rank& rank : ranking.sorted(more)) {
        const auto place = std::partition_point(rest, rows.end(),
                                                [&](int slot) { return ranking.precedes(ranking.rankOf(slot), rank); });
        merged.insert(merged.end(), std::exchange(rest, place), place);
        merged.push_back(rank.slot);
    }
    merged.insert(merged.end(), rest, rows.end());
    return merged;
}

} // namespace ty
