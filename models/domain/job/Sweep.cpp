#include "models/domain/job/Sweep.h"

#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/document/Document.h"
#include "models/domain/job/JobName.h"
#include "models/domain/spec/Secrets.h"

#include <QSet>

namespace ty {

QList<FieldError> checkSweep(const JobSpec& spec)
{
    QList<FieldError> errors;
    for (qsizetype i = 0; const Parameter& swept : spec.sweep) {
        const auto note = [&](const QString& message) { errors << FieldError{"sweep." + swept.name, message}; };
        if (swept.name.trimmed().isEmpty())
            note(Tr::tr("Say which parameter to sweep."));
        else if (std::ranges::any_of(spec.sweep.first(i),
                                     [&swept](const Parameter& other) { return sameKey(other.name, swept.name); }))
            note(Tr::tr("%1 is swept twice.").arg(inQuotes(swept.name)));
        else if (spec.isSensitive(swept.name) || !secretsIn(swept.name, swept.values.value(0)).isEmpty())
            note(Tr::tr("A sensitive parameter cannot be swept, since the values name the jobs."));
        else if (swept.values.isEmpty())
            note(Tr::tr("List the values to try, such as [0.1, 0.01]."));
        else if (QStringList(swept.values).removeDuplicates() > 0)
            note(Tr::tr("A value is listed twice."));
        ++i;
    }
    if (!spec.sweep.isEmpty() && spec.parameterStyle == ParameterStyle::None)
        errors << FieldError{"sweep",
                             Tr::tr("Parameters are not passed to this job, so its runs would all be the same.")};
    if (sweepSize(spec.sweep) > limits::sweepJobs)
        errors << FieldError{"sweep", Tr::tr("A sweep is limited to %1 jobs.").arg(limits::sweepJobs)};
    return errors;
}

JobSpec sweepOf(const QList<Job>& jobs)
{
    JobSpec spec = jobs.last().spec;
    spec.name = jobs.last().groupName;
    QStringList names;
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job)
        names << textsOf(job->spec.parameters, &Parameter::name);
    names.removeDuplicates();
    // `--no-ema` is how a swept `ema` is turned off.
    for (const QString& name : QStringList(names)) {
        if (names.removeOne("no-" + name))
            spec.parameters.removeIf([&name](const Parameter& parameter) { return parameter.name == "no-" + name; });
    }
    for (const QString& name : std::as_const(names)) {
        // A template's flag has no value where it is on, and is left out where it is off.
        Parameter swept{name, {}, true};
        for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
            const QList<Parameter>& given = job->spec.parameters;
            const auto found = std::ranges::find(given, name, &Parameter::name);
            swept.values << (found == given.end() ? QString() : found->values.value(0, "true"));
        }
        if (swept.values.contains("true"))
            std::ranges::replace(swept.values, QString(), "false");
        swept.values.removeDuplicates();
        if (swept.values.size() > 1)
            spec.sweep << swept;
    }
    return spec;
}

QString nameInSweep(const QString& name, const QString& sweepName)
{
    return !sweepName.isEmpty() && name.startsWith(sweepName + '-') ? name.sliced(sweepName.size() + 1) : name;
}

qint64 sweepSize(const QList<Parameter>& sweep)
{
    qint64 size = 1;
    for (const Parameter& swept : sweep)
        size = std::min(size * swept.values.size(), limits::sweepJobs + 1);
    return size;
}

QList<JobSpec> expandSweep(const JobSpec& spec, const QString& name, const QList<Parameter>& sweep)
{
    QList<JobSpec> jobs{spec};
    jobs.first().name = name;
    jobs.first().sweep.clear();
    for (const Parameter& swept : sweep) {
        for (const JobSpec& before : std::exchange(jobs, {})) {
            for (const QString& value : swept.values) {
                JobSpec& job = jobs.emplace_back(before);
                const auto given = std::ranges::find_if(
                    job.parameters, [&swept](const Parameter& p) { return sameKey(p.name, swept.name); });
                (given == job.parameters.end() ? job.parameters.emplace_back() : *given) = {swept.name, {value}};
                job.name += '-' + swept.name + '=' + value;
            }
        }
    }
    QSet<QString> names;
    for (const JobSpec& job : std::as_const(jobs)) {
        if (!nameError(job.name))
            names << job.name;
    }
    for (qsizetype i = 0; names.size() < jobs.size() && i < jobs.size(); ++i)
        jobs[i].name = name.left(limits::nameLength - 6) + " #" + QString::number(i + 1);
    return jobs;
}

} // namespace ty
