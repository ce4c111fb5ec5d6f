#include "models/results/Comparison.h"

#include "models/core/Text.h"
#include "models/domain/launch/CommandLine.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <cmath>

namespace ty {
namespace {

using Settings = QList<std::pair<QString, QString>>;

/// `--lr 0.1` in a command is a parameter too. What is left of the command is one more setting.
void addOptions(const QStringList& words, Settings& settings)
{
    QStringList rest;
    for (qsizetype i = 0; i < words.size(); ++i) {
        const QString name = words[i].section('=', 0, 0).mid(2);
        if (!words[i].startsWith("--") || name.isEmpty())
            rest << words[i];
        else if (words[i].contains('='))
            settings.emplace_back(name, words[i].section('=', 1));
        else
            settings.emplace_back(name,
                                  i + 1 < words.size() && !words[i + 1].startsWith("--") ? words[++i] : Tr::tr("on"));
    }
    settings.emplace_back(Tr::tr("Command"), rest.join(' '));
}

/// Ends with the command.
Settings commandSettingsOf(const JobSpec& spec)
{
    Settings settings;
    for (const Parameter& parameter : spec.parameters)
        settings.emplace_back(parameter.name, parameter.isFlag() ? Tr::tr("on") : parameter.values.join(", "));
    addOptions(spec.command.isEmpty()
                   ? QStringList(spec.startupFile)
                   : spec.command.arguments + spec.command.script.simplified().split(' ', Qt::SkipEmptyParts),
               settings);
    return settings;
}

Settings settingsOf(const JobSpec& spec)
{
    Settings settings = commandSettingsOf(spec);
    for (const Variable& variable : spec.env) {
        if (variable.name != "PATH") // trainctl passes it on unasked, and it would take the table's whole width.
            settings.emplace_back('$' + variable.name, variable.credential.isEmpty() ? variable.value : secretMask);
    }
    QStringList sources;
    for (const DataSource& source : spec.dataSources())
        sources << source.name;
    return settings
           + Settings{{Tr::tr("Base model"), spec.baseModel},
                      {Tr::tr("Data"), sources.join(", ")},
                      {Tr::tr("Cluster"), spec.cluster},
                      {Tr::tr("Environment"), spec.environment.value_or(Environment{}).label()},
                      {Tr::tr("Compute"), describeResources(spec.resources(), spec.gpuType())},
                      {Tr::tr("Tasks"), describeTasks(spec.deployment.value_or(Deployment{}))},
                      {Tr::tr("Commit"), spec.commit.left(10)}};
}

/// The versions in which a job's packages differ from those of the others, or their count if they are many.
QString packagesText(const Provenance& own, const QList<Comparison::Entry>& entries)
{
    constexpr qsizetype mostNamed = 2;
    QStringList differing;
    for (const NamedText& package : own.packages) {
        const auto lacksIt = [&package](const Comparison::Entry& other) {
            const QList<NamedText>& packages = other.results.provenance.packages;
            return !packages.isEmpty() && !packages.contains(package);
        };
        if (std::ranges::any_of(entries, lacksIt))
            differing << package.name + ' ' + package.value;
    }
    if (differing.size() <= mostNamed)
        return differing.join(", ");
    return Tr::tr("%1 and %2 more").arg(differing.first()).arg(differing.size() - 1);
}

/// What only one job has logged would fill the table, and what has a job's id in it always differs.
Settings recordedSettingsOf(const Comparison::Entry& entry, const QList<Comparison::Entry>& entries,
                            const QHash<QString, int>& uses)
{
    static const QRegularExpression ownPath("/j-[0-9a-f]{12}\\b");
    const Settings given = commandSettingsOf(entry.spec);
    Settings settings;
    for (const auto& [name, value] : entry.results.parameters) {
        if (uses.value(name) > 1 && !value.contains(ownPath)
            && std::ranges::count(given, name, &Settings::value_type::first) == 0)
            settings.emplace_back(name, value);
    }
    const Provenance& own = entry.results.provenance;
    const QString changes = QCryptographicHash::hash(own.diff.toUtf8(), QCryptographicHash::Sha1).toHex().left(6);
    settings.emplace_back(Tr::tr("Not committed"), own.diff.isEmpty() ? QString() : Tr::tr("changes %1").arg(changes));
    if (std::ranges::all_of(entries,
                            [](const Comparison::Entry& other) { return !other.results.provenance.python.isEmpty(); }))
        settings << Settings{
            {"Python", own.python}, {"CUDA", own.cuda}, {Tr::tr("Packages"), packagesText(own, entries)}};
    return settings + Settings{{Tr::tr("Driver"), own.driver}, {"GPU", own.gpu}};
}

void addSettings(Comparison& comparison, const QList<Comparison::Entry>& entries)
{
    QStringList names;
    QHash<QString, int> uses;
    for (const Comparison::Entry& entry : entries) {
        for (const NamedText& parameter : entry.results.parameters)
            ++uses[parameter.name];
    }
    QList<QHash<QString, QString>> values;
    for (const Comparison::Entry& entry : entries) {
        QHash<QString, QString>& own = values.emplace_back();
        for (const auto& [name, value] : settingsOf(entry.spec) + recordedSettingsOf(entry, entries, uses)) {
            names << name;
            own[name] = own.contains(name) ? own[name] + ", " + value : value;
        }
    }
    names.removeDuplicates();
    for (const QString& name : std::as_const(names)) {
        if (std::ranges::all_of(values, [&](const auto& own) { return own.value(name) == values.first().value(name); }))
            continue;
        comparison.headings << name;
        for (qsizetype row = 0; row < entries.size(); ++row) {
            bool isNumber = false;
            const double number = values[row].value(name).toDouble(&isNumber);
            comparison.rows[row] << Comparison::Cell{
                values[row].value(name), isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt};
        }
    }
    comparison.settings = comparison.headings.size();
}

void addFigures(Comparison& comparison, const QString& heading, const QList<std::optional<double>>& values,
                Better better)
{
    comparison.headings << heading;
    std::optional<double> best;
    for (qsizetype row = 0; row < values.size(); ++row) {
        const std::optional<double> number = std::isfinite(values[row].value_or(NAN)) ? values[row] : std::nullopt;
        comparison.rows[row] << Comparison::Cell{values[row] ? formatFigure(*values[row]) : QString(), number};
        if (number && (!best || (better == Better::Lower ? number < best : number > best)))
            best = number;
    }
    const bool hasLoser =
        std::ranges::any_of(values, [&best](const std::optional<double>& value) { return value && value != best; });
    for (QList<Comparison::Cell>& row : comparison.rows)
        row.last().isWinner = better != Better::Neither && hasLoser && best && row.last().number == best;
}

void addMetric(Comparison& comparison, const QString& name, const QList<Comparison::Entry>& entries)
{
    Better better = betterOf(name);
    if (better == Better::Neither && metricKindOf(name) == MetricKind::Unknown && !name.endsWith("epoch")) {
        const auto falling = std::ranges::count_if(
            entries, [&name](const Comparison::Entry& entry) { return entry.figures.value(name).falls; });
        better = falling * 2 >= entries.size() ? Better::Lower : Better::Higher;
    }
    QList<std::optional<double>> bests;
    QList<std::optional<double>> lasts;
    for (const Comparison::Entry& entry : entries) {
        const CurveFigures figures = entry.figures.value(name);
        bests << (better == Better::Lower ? figures.lowest : figures.highest);
        lasts << (entry.figures.contains(name) ? std::optional(figures.last) : std::nullopt);
    }
    if (better != Better::Neither)
        addFigures(comparison, (better == Better::Lower ? Tr::tr("%1 (min)") : Tr::tr("%1 (max)")).arg(name), bests,
                   better);
    addFigures(comparison, Tr::tr("%1 (last)").arg(name), lasts, better);
}

} // namespace

QList<NamedText> parametersOf(const JobSpec& spec)
{
    QList<NamedText> parameters;
    for (const auto& [name, value] : commandSettingsOf(spec))
        parameters << NamedText{name, value};
    parameters.removeLast();
    return parameters;
}

QStringList runLabelsOf(const CurveSet& set, const QList<Attempt>& attempts)
{
    const auto attemptAt = [&attempts](const CurvePoint& point) {
        return std::ranges::count_if(attempts, [&point](const Attempt& attempt) {
            return static_cast<double>(toEpochMs(attempt.queuedAt)) <= point.wallTime * 1000;
        });
    };
    const auto endsBefore = [&](const Curve& a, const Curve& b) {
        return !a.points.isEmpty() && !b.points.isEmpty() && attemptAt(a.points.last()) < attemptAt(b.points.first());
    };
    QHash<QString, QList<const Curve*>> byTag;
    for (const Curve& curve : set.curves)
        byTag[curve.tag] << &curve;
    QStringList labels;
    for (const Curve& curve : set.curves) {
        QStringList others;
        for (const Curve* other : std::as_const(byTag[curve.tag])) {
            if (other == &curve || (!endsBefore(curve, *other) && !endsBefore(*other, curve)))
                others << other->run;
        }
        // Without the folders that they share, which often have the time of the run in their name.
        int shared = 0;
        while (shared < curve.run.count('/')
               && std::ranges::all_of(
                   others, [&](const QString& run) { return run.startsWith(curve.run.section('/', 0, shared) + '/'); }))
            ++shared;
        // Of the tasks that report a tag, the first speaks for the job.
        const QList<Task> tasks = attempts.isEmpty() ? QList<Task>() : attempts.last().tasks;
        const auto first =
            std::ranges::find_if(tasks, [&others](const Task& task) { return others.contains(task.name); });
        const bool speaksForJob = first != tasks.end() && first->name == curve.run;
        labels << (others.size() == 1 || speaksForJob ? QString() : curve.run.section('/', shared));
    }
    return labels;
}

QMap<QString, CurveFigures> CurveFigures::of(const CurveSet& set, const QList<Attempt>& attempts)
{
    QMap<QString, CurveFigures> all;
    const QStringList labels = runLabelsOf(set, attempts);
    for (qsizetype i = 0; const Curve& curve : set.curves) {
        const QString& label = labels[i++];
        if (curve.points.isEmpty())
            continue;
        CurveFigures& figures = all[label.isEmpty() ? curve.tag : label + '/' + curve.tag];
        double lowest = figures.lowest.value_or(HUGE_VAL);
        double highest = figures.highest.value_or(-HUGE_VAL);
        for (const CurvePoint& point : curve.points) {
            lowest = std::isfinite(point.value) ? std::min(lowest, point.value) : lowest;
            highest = std::isfinite(point.value) ? std::max(highest, point.value) : highest;
        }
        const auto ifAny = [&](double value) { return lowest <= highest ? std::optional(value) : std::nullopt; };
        std::tie(figures.lowest, figures.highest) = std::pair(ifAny(lowest), ifAny(highest));
        if (const CurvePoint last = curve.points.last(); last.wallTime >= figures.lastAt)
            std::tie(figures.last, figures.lastAt, figures.falls) =
                std::tuple(last.value, last.wallTime, last.value < curve.points.first().value);
    }
    for (const auto& [name, value] : set.finalValues.asKeyValueRange()) {
        const std::optional<double> finite = std::isfinite(value) ? std::optional(value) : std::nullopt;
        if (!all.contains(name))
            all[name] = {finite, finite, value};
    }
    return all;
}

Comparison Comparison::of(const QList<Entry>& entries)
{
    Comparison comparison{.rows = QList<QList<Cell>>(entries.size())};
    addSettings(comparison, entries);
    QStringList names;
    for (const Entry& entry : entries)
        names << entry.figures.keys();
    names.removeDuplicates();
    std::ranges::sort(names, {}, tagRank);
    for (const QString& name : std::as_const(names))
        addMetric(comparison, name, entries);
    return comparison;
}

} // namespace ty
