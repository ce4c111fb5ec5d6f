#include "ui/pages/wizard/DraftSummary.h"

#include "models/core/Paths.h"
#include "models/core/Text.h"
#include "models/domain/job/Sweep.h"
#include "models/domain/launch/CommandLine.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include "models/domain/job/JobWorkspace.h"
#include "models/domain/spec/BaseModel.h"
#include <QDir>

namespace ty::ui {
namespace {

/// A row without a value is hidden.
QList<std::pair<QString, QString>> summaryRows(const JobSpec& spec, const std::optional<JobPlan>& plan)
{
    const Resources resources = totalOf(spec.tasks());
    const std::optional<Cost> hourly = hourlyCost(spec);
    const auto when = [](bool has, const QString& text) { return has ? text : QString(); };
    const Estimate estimate = plan ? plan->estimate : Estimate{};
    const QString unknown = plan ? Tr::tr("unknown") : "–";
    const QString bound = estimate.basis == DurationBasis::EarlierJobs ? "≈ " : "≤ ";
    const QString duration = formatDuration(std::chrono::seconds(estimate.durationSeconds.value_or(0)));
    QString start = Tr::tr("at once");
    if (spec.isOnCluster())
        start = QString();
    else if (!estimate.startsAt)
        start = unknown;
    else if (estimate.queuePosition)
        start = formatMoment(*estimate.startsAt);
    QString modelNeeds;
    if (const std::optional<qint64> bytes = fineTuningMemory(spec))
        modelNeeds = (resources.gpus > 0 ? Tr::tr("≈ %1 per GPU") : "≈ %1").arg(formatSize(*bytes));
    return {
        {Tr::tr("Name"), spec.name.isEmpty() ? "–" : spec.name},
        {Tr::tr("Jobs"), when(sweepSize(spec.sweep) > 1, QString::number(sweepSize(spec.sweep)))},
        {Tr::tr("Project"), spec.project},
        {Tr::tr("Cluster"), when(spec.isOnCluster(), spec.cluster)},
        {Tr::tr("Base model"), spec.baseModel.section('/', -1)},
        {Tr::tr("Environment"), spec.environment.value_or(Environment{}).label()},
        {Tr::tr("Tasks"), QString::number(spec.tasks().size())},
        {Tr::tr("GPUs"), resources.gpus > 0 ? QString::number(resources.gpus) : "–"},
        {Tr::tr("CPUs"), QString::number(resources.cpus())},
        {Tr::tr("Memory"), when(resources.memory > 0, formatSize(resources.memory))},
        {Tr::tr("Model needs"), modelNeeds},
        {Tr::tr("Data sources"), when(!spec.dataSources().isEmpty(), QString::number(spec.dataSources().size()))},
        {Tr::tr("Stops when idle"),
         when(spec.idleTimeout.has_value(), exactDuration(spec.idleTimeout.value_or(Duration(0))))},
        {Tr::tr("Price per hour"), when(hourly.has_value(), formatMoney(hourly.value_or(Cost{}).total()))},
        {Tr::tr("Place in queue"),
         when(estimate.queuePosition.has_value(), QString::number(estimate.queuePosition.value_or(0)))},
        {Tr::tr("Expected start"), start},
        {Tr::tr("Duration"), estimate.durationSeconds ? when(!duration.startsWith('<'), bound) + duration : unknown},
        {Tr::tr("Cost"), estimate.cost ? bound + formatMoney(estimate.cost->total()) : unknown},
        {Tr::tr("Storage in that"),
         when(estimate.cost && estimate.cost->storage > 0, formatMoney(estimate.cost.value_or(Cost{}).storage))}};
}

QString whereItRuns(const JobSpec& spec)
{
    if (spec.code.as<BuiltInCode>())
        return Tr::tr("In a copy of the built-in code");
    if (!spec.snapshot.isEmpty())
        return Tr::tr("In the earlier snapshot, without later edits");
    if (!spec.code.isEmpty())
        return Tr::tr("In a new snapshot of %1").arg(spec.code.text())
               + (spec.links().isEmpty() ? QString() : Tr::tr(", with a link to %1").arg(spec.links().join(", ")));
    return spec.workdir.isEmpty() || spec.workdir == noFolder ? Tr::tr("In an empty folder")
                                                              : Tr::tr("In %1").arg(spec.workdir);
}

std::pair<QString, ColorRole> startOf(const JobSpec& spec, const std::optional<JobPlan>& plan,
                                      const ServerSession& server, bool isSweep)
{
    if (!plan)
        return {spec.hasEntryPoint() ? QString()
                                     : Tr::tr("Nothing to run yet. Pick a template, or your code under Name."),
                ColorRole::Muted};
    QString text = plan->wait.value_or(isSweep ? Tr::tr("The first starts at once.") : Tr::tr("Starts at once."));
    ColorRole colorRole = plan->wait ? ColorRole::Warning : ColorRole::Success;
    if (spec.isOnCluster() && !plan->wait) { // Nothing is promised there.
        const Fit fit = server.fitOf(spec);
        text = joined(
            {fit.kind == Fit::Waits ? fit.reason : QString(), Tr::tr("Starts when the cluster has room for it.")}, " ");
        colorRole = fit.kind == Fit::Waits ? ColorRole::Warning : ColorRole::Muted;
    }
    const QString warning = joined({spec.snapshot.isEmpty() && holdsHome(spec.code.text(), QDir::homePath())
                                        ? Tr::tr("A home is not copied. The job gets only what its command names.")
                                        : QString(),
                                    plan->warning},
                                   " ");
    return {joined({warning, text}, " "), warning.isEmpty() ? colorRole : ColorRole::Warning};
}

} // namespace

QWidget* makeDraftSummary(JobDraft& draft)
{
    QBoxLayout* rows = column({});
    QList<QLabel*> values;
    for (const auto& [name, text] : summaryRows({}, {})) {
        values << new ElidedLabel;
        values.last()->setAccessibleName(Tr::tr("Summary: %1").arg(name));
        values.last()->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        rows->addWidget(panel(row({makeLabel(name, Type::Body, ColorRole::Muted), {values.last(), 1}})));
    }
    auto* command = new TextBlock({}, Type::Code);
    command->setAccessibleName(Tr::tr("Will run"));
    auto* place = new TextBlock({}, Type::Caption);
    QLabel* start = makeParagraph();
    start->setAccessibleName(Tr::tr("Start"));
    QWidget* willRun = panel(column({makeLabel(Tr::tr("Will run"), Type::Body, ColorRole::Muted),
                                     panel(padded(column({command}), space::s), "well"), place},
                                    6));
    QLayout* content =
        column({makeLabel(Tr::tr("Summary"), Type::Heading), rows, rule(), start, willRun, stretch}, space::m);
    QWidget* card = panel(padded(column({scrolling(padded(content, space::l))}), 1), "card");
    card->setFixedWidth(256);

    const auto show = [=, &draft] {
        const JobSpec spec = draft.asStored();
        const std::optional<JobPlan> plan = draft.errors().isEmpty() ? draft.plan() : std::nullopt;
        for (qsizetype i = 0; const auto& [name, text] : summaryRows(spec, plan)) {
            values[i]->setText(text);
            values[i++]->parentWidget()->setVisible(!text.isEmpty());
        }
        willRun->setVisible(spec.hasEntryPoint() && spec.templateName != workspaceTemplate);
        const bool isSweep = !spec.sweep.isEmpty() && checkSweep(spec).isEmpty();
        command->setContent(commandLineOf(isSweep ? expandSweep(spec, spec.name, spec.sweep).first() : spec));
        place->setContent(whereItRuns(spec) + (isSweep ? Tr::tr(". This is the first of the sweep.") : QString()));

        const auto [forecast, colorRole] = startOf(spec, plan, draft.server(), isSweep);
        start->setText(forecast);
        setColorRole(start, colorRole);
    };
    QObject::connect(&draft, &JobDraft::changed, card, show);
    QObject::connect(&draft, &JobDraft::checked, card, show);
    return card;
}

} // namespace ty::ui
