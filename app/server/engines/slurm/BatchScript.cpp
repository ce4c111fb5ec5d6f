#include "app/server/engines/slurm/BatchScript.h"

#include "models/domain/launch/CommandLine.h"
#include "models/domain/spec/Secrets.h"

#include "app/common/protocol/Cluster.h"
#include <QRegularExpression>

namespace ty::server::slurm {
namespace {

constexpr QLatin1String tagStart("trainyard:");

/// sbatch splits a line at spaces, ends it at `#`, and takes quotation marks and backslashes much as a shell does.
QString directive(const QString& argument)
{
    static const QRegularExpression control(R"([\p{Cc}\p{Zl}\p{Zp}])");
    static const QRegularExpression plain(R"(^[\w@%+=:,./-]*\z)");
    static const QRegularExpression special(R"((["\\]))");
    QString value = argument.section('=', 1).replace(control, " ");
    if (!value.contains(plain))
        value = '"' + value.replace(special, R"(\\1)") + '"';
    return "#SBATCH " + argument.section('=', 0, 0).remove(control)
           + (argument.contains('=') ? '=' + value : QString());
}

qint64 minutesOf(Duration limit)
{
    return std::chrono::ceil<std::chrono::minutes>(limit).count();
}

QStringList resourceArguments(const Batch& batch)
{
    const NodeLayout& layout = batch.layout;
    QStringList arguments{QString("--nodes=%1").arg(layout.nodes), "--ntasks-per-node=1",
                          QString("--cpus-per-task=%1").arg(layout.perNode.milliCpus / 1000)};
    if (layout.perNode.memory > 0)
        arguments << QString("--mem=%1M").arg((layout.perNode.memory + MiB - 1) / MiB);
    if (layout.perNode.gpus > 0)
        arguments << "--gres=gpu:" + (layout.gpuType.isEmpty() ? "" : layout.gpuType + ':')
                         + QString::number(layout.perNode.gpus);
    if (!layout.included.isEmpty())
        arguments << "--nodelist=" + layout.included.join(',');
    if (!layout.excluded.isEmpty())
        arguments << "--exclude=" + layout.excluded.join(',');
    if (batch.timeLimit)
        arguments << QString("--time=%1").arg(minutesOf(*batch.timeLimit));
    if (batch.delay > Duration::zero())
        arguments << QString("--begin=now+%1").arg(std::chrono::ceil<std::chrono::seconds>(batch.delay).count());
    return arguments;
}

} // namespace

QString tagOf(const Job& job)
{
    return tagStart + job.id + ':' + QString::number(job.firstOfRestarts());
}

bool isTag(const QString& comment)
{
    return comment.startsWith(tagStart);
}

QStringList argumentsOf(const SlurmOptions& options)
{
    QStringList arguments;
    for (const auto& [option, value] : {std::pair("--partition=", options.partition),
                                        {"--account=", options.account},
                                        {"--qos=", options.qos},
                                        {"--constraint=", options.constraint}}) {
        if (!value.isEmpty())
            arguments << option + value;
    }
    return arguments + options.options;
}

std::string secretSetupOf(const Batch& batch)
{
    if (secretsIn({}, batch.options.setup).isEmpty())
        return {};
    return batch.options.setup.toStdString() + '\0';
}

QString scriptOf(const Batch& batch)
{
    QStringList lines{"#!/bin/bash -l"};
    const QStringList own{"--comment=" + batch.tag, "--chdir=" + batch.folder, "--output=slurm.out",
                          "--open-mode=append", "--no-requeue"};
    for (const QString& argument :
         QStringList("--job-name=" + batch.name) + resourceArguments(batch) + argumentsOf(batch.options) + own)
        lines << directive(argument);

    lines << "" << "batch=" + shellQuote(batch.folder) << "readonly batch"
          << "echo; echo \"" + scriptStartMark + '"' << "# Only one of Slurm's jobs may ever run this."
          << R"((set -C; echo "$SLURM_JOB_ID" >"$batch/slurm-id") || exit 1)"
          << R"(exec 9<"$batch/secrets" && rm "$batch/secrets" || exit 1)";
    if (batch.timeLimit) // Slurm sets this itself from 23.02 on.
        lines << QString("export SLURM_JOB_END_TIME=${SLURM_JOB_END_TIME:-$(($(date +%s) - SECONDS + %1 * 60))}")
                     .arg(minutesOf(*batch.timeLimit));
    if (!secretSetupOf(batch).empty())
        lines << "" << "IFS= read -r -d '' setup <&9" << "cd"
              << R"(trap 'echo "The set-up lines gave exit code $?."' ERR)" << "set -e" << R"(eval "$setup")"
              << "set +e; trap - ERR";
    else if (!batch.options.setup.isEmpty())
        lines << "" << "cd" << R"(trap 'echo "The set-up line “$BASH_COMMAND” gave exit code $?."' ERR)" << "set -e"
              << batch.options.setup << "" << "set +e; trap - ERR";
    lines << ""
          << QString("srun --ntasks=%1 --ntasks-per-node=1 --cpus-per-task=%2 --kill-on-bad-exit=1 --mpi=none "
                     "--export=ALL \\")
                 .arg(batch.layout.nodes)
                 .arg(batch.layout.perNode.milliCpus / 1000)
          << "    /bin/sh -c " + shellQuote(run::runnerOfNode) + " \\"
          << "    " + shellQuote(batch.runner) + R"( node "$batch" $(scontrol show hostnames) <&9 9<&- || exit)"
          << R"(test ! -e "$batch/failed")";
    return lines.join('\n') + '\n';
}

QStringList submitCommand(const Batch& batch)
{
    constexpr const char* once = R"(cd "$1" || exit; shift; unset SLURM_TIME_FORMAT SLURM_BITSTR_LEN "$@"; set -C
if { true >sbatch.out; } 2>/dev/null; then sbatch --parsable job.sh >>sbatch.out 2>&1; echo "exit $?" >>sbatch.out; fi
cat sbatch.out)";
    // A variable that the site sets as a default would overrule the script.
    QStringList command{"sh", "-c", once, "sh", batch.folder};
    for (const QString& argument : argumentsOf(batch.options))
        command << "SBATCH_" + argument.section('=', 0, 0).mid(2).toUpper().replace('-', '_');
    return command;
}

} // namespace ty::server::slurm
