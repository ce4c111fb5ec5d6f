#include "models/presentation/QueueForms.h"

#include "models/core/Text.h"

namespace ty {
namespace {

QList<FormEntry> timeLimitEntries(const QString& blank)
{
    return {{.key = "defaultTimeLimit",
             .label = Tr::tr("Default time limit"),
             .hint = blank,
             .help = Tr::tr("For a new job that gives none.")},
            {.key = "maxTimeLimit",
             .label = Tr::tr("Maximum time limit"),
             .hint = blank,
             .help = Tr::tr("A job that asks for more is refused.")}};
}

} // namespace

QList<FormEntry> queuePolicyEntries()
{
    return QList<FormEntry>{{.key = "preemption",
                             .label = Tr::tr("Urgent jobs may stop preemptible ones"),
                             .editor = FormEntry::Editor::Switch,
                             .width = 6,
                             .help = Tr::tr("Those get their time to save, return to the queue, and use up no retry.")}}
           + timeLimitEntries(Tr::tr("None, or such as 12h"));
}

QList<FormEntry> quotaEntries()
{
    const auto amount = [](const char* key, const QString& label) {
        return FormEntry{.key = key, .label = label, .hint = Tr::tr("No limit"), .width = 2};
    };
    return QList{amount("gpus", Tr::tr("GPUs")), amount("cpus", Tr::tr("CPUs")), amount("jobs", Tr::tr("Running jobs"))}
           + timeLimitEntries(Tr::tr("The queue's"));
}

QStringList quotaTitles()
{
    return QStringList{Tr::tr("For")} + textsOf(quotaEntries(), &FormEntry::label);
}

QStringList quotaCells(const Quota& quota)
{
    const Share used = quota.used.value_or(Share{});
    const auto amount = [&quota](double held, std::optional<double> limit) {
        if (!limit)
            return QString("–");
        return quota.used ? Tr::tr("%1 of %2").arg(held).arg(*limit) : QString::number(*limit);
    };
    const auto time = [](std::optional<Duration> limit) { return limit ? formatDuration(*limit) : "–"; };
    return {quota.subject(),
            amount(used.resources.gpus, quota.gpus),
            amount(used.resources.cpus(), quota.cpus),
            amount(used.jobs, quota.jobs),
            time(quota.defaultTimeLimit),
            time(quota.maxTimeLimit)};
}

} // namespace ty
