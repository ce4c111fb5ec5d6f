#include "ui/pages/jobs/DeletionDetails.h"

#include "models/presentation/JobDetails.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

DeletionDetails::DeletionDetails(Api& api, QList<JobSummary> jobs) : m_api(api), m_unmeasured(std::move(jobs))
{
    m_removed->setAccessibleName(tr("Removed"));
    m_kept->setAccessibleName(tr("Kept"));
    QBoxLayout* content =
        column({makeLabel(tr("This removes, for good:"), Type::Body, ColorRole::Muted), m_removed, gap(space::s),
                makeLabel(tr("It leaves alone:"), Type::Body, ColorRole::Muted), m_kept},
               space::xs);
    setLayout(content);
    measureNext();
}

void DeletionDetails::measureNext()
{
    if (m_unmeasured.isEmpty()) {
        showTotal();
        return;
    }
    m_api.footprint(m_unmeasured.takeFirst().id).then(this, [this](const Result<Footprint>& footprint) {
        if (!footprint) {
            m_removed->setContent(tr("Logs, metrics, events, outputs and checkpoints. Their size is not known: %1")
                                      .arg(footprint.error().message));
            return;
        }
        for (const auto member :
             {&Footprint::logBytes, &Footprint::outputBytes, &Footprint::checkpointBytes, &Footprint::codeBytes})
            m_total.*member += (*footprint).*member;
        m_total.kept << footprint->kept;
        measureNext();
    });
}

void DeletionDetails::showTotal()
{
    constexpr qsizetype listed = 5;
    QStringList removed;
    for (const Detail& detail : footprintDetails(m_total))
        removed << QString("%1 (%2)").arg(detail.label, detail.value);
    m_removed->setContent(removed.join('\n'));
    m_total.kept.removeDuplicates();
    if (!m_total.kept.isEmpty())
        m_kept->setContent(tr("Your own code and data:") + '\n' + m_total.kept.mid(0, listed).join('\n')
                           + (m_total.kept.size() > listed ? "\n…" : ""));
}

} // namespace ty::ui
