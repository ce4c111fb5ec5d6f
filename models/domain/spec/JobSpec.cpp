#include "models/domain/spec/JobSpec.h"

#include "models/core/Text.h"
#include "models/document/Document.h"

#include <QDir>

namespace ty {
namespace {

void replaceIfGiven(QString& target, const QString& value)
{
    if (!value.isEmpty())
        target = value;
}

template <class T>
void replaceIfGiven(std::optional<T>& target, const std::optional<T>& value)
{
    if (value)
        target = value;
}

template <class T>
void mergeByName(QList<T>& target, const QList<T>& values)
{
    const qsizetype inherited = target.size();
    for (const T& value : values) {
        const auto end = target.begin() + inherited;
        if (const auto same = std::ranges::find(target.begin(), end, value.name, &T::name); same != end)
            *same = value;
        else
            target << value;
    }
}

} // namespace

QString Environment::label() const
{
    if (!name.isEmpty())
        return name;
    if (kind == EnvironmentKind::Container && !image.isEmpty())
        return image;
    const QString kindKey = keyOf(kind.value_or(EnvironmentKind::Host));
    return path.isEmpty() ? kindKey : QString("%1 (%2)").arg(QDir(path).dirName(), kindKey);
}

QStringList JobSpec::taskNames() const
{
    QStringList names;
    for (const PlannedTask& task : tasks())
        names << task.name();
    return names;
}

QString JobSpec::startFolder(const QString& workFolder) const
{
    return startIn.isEmpty() ? workFolder : QDir::cleanPath(workFolder + '/' + startIn);
}

bool JobSpec::isOnCluster() const
{
    return !cluster.isEmpty() && cluster.trimmed().compare(localCluster, Qt::CaseInsensitive) != 0;
}

bool JobSpec::runsOn(const QString& name) const
{
    return name.compare(isOnCluster() ? cluster : localCluster, Qt::CaseInsensitive) == 0;
}

bool JobSpec::hasBuiltInCode() const
{
    return code.startsWith(builtInCodePrefix);
}

bool JobSpec::isSensitive(const QString& parameter) const
{
    return std::ranges::any_of(sensitive, [&parameter](const QString& name) {
        return sameKey(name, parameter.section('.', 0, name.count('.')));
    });
}

QStringList JobSpec::idleSensitiveNames() const
{
    QStringList idle = sensitive;
    idle.removeIf([this](const QString& name) {
        const JobSpec one{.sensitive = {name}};
        return std::ranges::any_of(parameters,
                                   [&one](const Parameter& parameter) { return one.isSensitive(parameter.name); });
    });
    return idle;
}

QString sensitiveWarning()
{
    return Tr::tr(
        "A sensitive parameter is masked in Trainyard, but it is on the command line, where other users of the "
        "computer can see it. A credential in a variable is not.");
}

JobSpec overlay(JobSpec base, const JobSpec& spec)
{
    for (const auto text : {&JobSpec::name, &JobSpec::description, &JobSpec::project, &JobSpec::templateName,
                            &JobSpec::cluster, &JobSpec::baseModel, &JobSpec::logdir})
        replaceIfGiven(base.*text, spec.*text);
    replaceIfGiven(base.environment, spec.environment);
    replaceIfGiven(base.framework, spec.framework);
    replaceIfGiven(base.parameterStyle, spec.parameterStyle);
    replaceIfGiven(base.compute, spec.compute);
    replaceIfGiven(base.data, spec.data);
    replaceIfGiven(base.stopGrace, spec.stopGrace);
    replaceIfGiven(base.timeLimit, spec.timeLimit);
    replaceIfGiven(base.deployment, spec.deployment);
    replaceIfGiven(base.urgent, spec.urgent);
    replaceIfGiven(base.preemptible, spec.preemptible);
    replaceIfGiven(base.maxRestarts, spec.maxRestarts);
    replaceIfGiven(base.backoffLimit, spec.backoffLimit);
    replaceIfGiven(base.costLimit, spec.costLimit);
    replaceIfGiven(base.webhooks, spec.webhooks);
    if (spec.kubernetes)
        base.kubernetes = base.kubernetesOptions().overlaidWith(*spec.kubernetes);
    if (spec.slurm)
        base.slurm = base.slurmOptions().overlaidWith(*spec.slurm);
    if (spec.checkpoints) {
        base.checkpoints = base.checkpointPolicy();
        replaceIfGiven(base.checkpoints->enabled, spec.checkpoints->enabled);
        replaceIfGiven(base.checkpoints->frequency, spec.checkpoints->frequency);
        replaceIfGiven(base.checkpoints->keep, spec.checkpoints->keep);
        replaceIfGiven(base.checkpoints->from, spec.checkpoints->from);
    }
    mergeByName(base.parameters, spec.parameters);
    base.sweep.removeIf([&spec](const Parameter& swept) {
        return std::ranges::count(spec.parameters, swept.name, &Parameter::name) > 0;
    });
    mergeByName(base.sweep, spec.sweep);
    replaceIfGiven(base.tensorboard, spec.tensorboard);
    base.curvePatterns << spec.curvePatterns;
    base.curvePatterns.removeDuplicates();
    if (!spec.firstCurves.isEmpty())
        base.firstCurves = spec.firstCurves;
    mergeByName(base.env, spec.env);
    replaceIfGiven(base.shell, spec.shell);
    const QList<Output> declared = base.outputs;
    mergeByName(base.outputs, spec.outputs);
    for (qsizetype i = 0; i < declared.size(); ++i) {
        for (const auto text : {&Output::description, &Output::from})
            base.outputs[i].*text = (base.outputs[i].*text).isEmpty() ? declared[i].*text : base.outputs[i].*text;
    }
    base.sensitive << spec.sensitive;
    base.sensitive.removeDuplicates();

    // These keys are alternatives, so giving one drops the others.
    if (spec.hasFolder() && spec.code != base.code) {
        base.link.reset();
        base.startIn.clear();
    }
    replaceIfGiven(base.startIn, spec.startIn);
    replaceIfGiven(base.link, spec.link);
    if (spec.hasFolder())
        std::tie(base.code, base.snapshot, base.commit, base.workdir) =
            std::tie(spec.code, spec.snapshot, spec.commit, spec.workdir);
    if (spec.hasEntryPoint())
        std::tie(base.command, base.startupFile) = std::tie(spec.command, spec.startupFile);
    return base;
}

QList<FieldError> neverFitsAnyTask(const JobSpec& spec, const std::function<QList<FieldError>(const Compute&)>& check)
{
    for (const PlannedTask& task : spec.tasks()) {
        QList<FieldError> errors = task.index == 0 ? check(task.compute) : QList<FieldError>();
        for (FieldError& error : errors) {
            if (spec.deployment && spec.deployment->compute.contains(task.role))
                error.field.replace("compute.", "deployment.compute." + keyOf(task.role) + '.');
        }
        if (!errors.isEmpty())
            return errors;
    }
    return {};
}

QString label(Framework framework)
{
    constexpr std::array names{"", "PyTorch", "TensorFlow", "Hugging Face", "MXNet", "Caffe", "PaddlePaddle"};
    return framework == Framework::Custom ? Tr::tr("Custom") : names.at(static_cast<size_t>(framework));
}

} // namespace ty
