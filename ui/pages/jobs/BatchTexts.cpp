#include "ui/pages/jobs/BatchTexts.h"

#include "models/core/Text.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace ty::ui {

QString subjectOf(const QList<JobSummary>& jobs)
{
    return jobs.size() == 1 ? inQuotes(jobs.first().name) : Tr::tr("%L1 jobs").arg(jobs.size());
}

QLayout* withNames(const QList<JobSummary>& jobs, QWidget* details)
{
    constexpr qsizetype named = 8;
    QStringList names;
    for (const JobSummary& job : jobs.mid(0, named))
        names << inQuotes(job.name);
    const QString more = jobs.size() > named ? Tr::tr(" and %L1 more").arg(jobs.size() - named) : QString();
    return jobs.size() == 1 ? column({details}) : column({new TextBlock(names.join(", ") + more), details}, space::m);
}

QString linesAbout(const QList<BatchMessage>& messages)
{
    constexpr qsizetype shown = 3;
    QStringList lines;
    for (const BatchMessage& one : messages.mid(0, shown))
        lines << (one.name.isEmpty() ? one.message : inQuotes(one.name) + ": " + one.message);
    if (messages.size() > shown)
        lines << Tr::tr("And %L1 more.").arg(messages.size() - shown);
    return lines.join('\n');
}

QStringList idsOf(const QList<JobSummary>& jobs)
{
    QStringList ids;
    for (const JobSummary& job : jobs)
        ids << job.id;
    return ids;
}

} // namespace ty::ui
