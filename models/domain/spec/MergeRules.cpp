#include "models/domain/spec/MergeRules.h"

namespace ty {
namespace {

template <class T>
void replaceIfGiven(T& target, const T& value)
{
    if (value != T{})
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

template <auto member>
void mergeNamed(JobSpec& base, const JobSpec& spec)
{
    mergeByName(base.*member, spec.*member);
}

template <auto member>
void mergeAsSet(JobSpec& base, const JobSpec& spec)
{
    base.*member << spec.*member;
    (base.*member).removeDuplicates();
}

template <class Options, std::optional<Options> JobSpec::* member>
void mergeOptions(JobSpec& base, const JobSpec& spec)
{
    if (const auto& given = spec.*member)
        base.*member = (base.*member).value_or(Options{}).overlaidWith(*given);
}

void mergeNothing(JobSpec& /*base*/, const JobSpec& /*spec*/) {}

void mergeFolder(JobSpec& base, const JobSpec& spec)
{
    if (!spec.hasFolder())
        return;
    if (spec.code != base.code) {
        base.link.reset();
        base.startIn.clear();
    }
    std::tie(base.code, base.snapshot, base.commit, base.workdir) =
        std::tie(spec.code, spec.snapshot, spec.commit, spec.workdir);
}

void mergeEntryPoint(JobSpec& base, const JobSpec& spec)
{
    if (spec.hasEntryPoint())
        std::tie(base.command, base.startupFile) = std::tie(spec.command, spec.startupFile);
}

void mergeSweep(JobSpec& base, const JobSpec& spec)
{
    base.sweep.removeIf([&spec](const Parameter& swept) {
        return std::ranges::count(spec.parameters, swept.name, &Parameter::name) > 0;
    });
    mergeByName(base.sweep, spec.sweep);
}

void mergeOutputs(JobSpec& base, const JobSpec& spec)
{
    const QList<Output> declared = base.outputs;
    mergeByName(base.outputs, spec.outputs);
    for (qsizetype i = 0; i < declared.size(); ++i) {
        for (const auto text : {&Output::description, &Output::from}) {
            if ((base.outputs[i].*text).isEmpty())
                base.outputs[i].*text = declared[i].*text;
        }
    }
}

void mergeCheckpoints(JobSpec& base, const JobSpec& spec)
{
    if (!spec.checkpoints)
        return;
    base.checkpoints = base.checkpointPolicy();
    replaceIfGiven(base.checkpoints->enabled, spec.checkpoints->enabled);
    replaceIfGiven(base.checkpoints->frequency, spec.checkpoints->frequency);
    replaceIfGiven(base.checkpoints->keep, spec.checkpoints->keep);
    replaceIfGiven(base.checkpoints->from, spec.checkpoints->from);
}

} // namespace

const MergeRule merge::jobsOwn{.followsTemplate = false};
const MergeRule merge::folder{mergeFolder};
const MergeRule merge::entryPoint{mergeEntryPoint, false};
const MergeRule merge::withFolder{mergeNothing};
const MergeRule merge::withOther{mergeNothing, false};
const MergeRule merge::parameters{mergeNamed<&JobSpec::parameters>, false};
const MergeRule merge::sweep{mergeSweep, false};
const MergeRule merge::variables{mergeNamed<&JobSpec::env>, false};
const MergeRule merge::outputs{mergeOutputs, false};
const MergeRule merge::sensitive{mergeAsSet<&JobSpec::sensitive>, false};
const MergeRule merge::curvePatterns{mergeAsSet<&JobSpec::curvePatterns>, false};
const MergeRule merge::slurm{mergeOptions<SlurmOptions, &JobSpec::slurm>};
const MergeRule merge::kubernetes{mergeOptions<KubernetesOptions, &JobSpec::kubernetes>};
const MergeRule merge::checkpoints{mergeCheckpoints};

} // namespace ty
