#include "app/cli/support/OwnShell.h"

#include "app/cli/support/Output.h"
#include "models/client/platform/System.h"
#include "models/core/Text.h"
#include "models/domain/launch/CallerShell.h"

#include <QRegularExpression>

namespace ty::cli {

CallerShell ownShell()
{
    QStringList variables;
    QStringList garbled;
    for (const QByteArray& variable : ownVariables()) {
        if (isUtf8(variable.toStdString()))
            variables << QString::fromUtf8(variable);
        else
            garbled << QString::fromUtf8(variable);
    }
    for (const QString& variable : withoutSession(garbled))
        printLine(
            Tr::tr("warning: The job does not get %1, which is not valid UTF-8.").arg(variable.section('=', 0, 0)),
            stderr);

    return {withoutSession(variables), ownUmask()};
}

JobSpec withVisibleGpus(JobSpec spec)
{
    // CUDA reads the list up to the first entry that is no device, as -1 is.
    static const QRegularExpression device(R"(^\s*(\d+|(GPU|MIG)-\S+)\s*\z)");
    const QString visible = qEnvironmentVariable("CUDA_VISIBLE_DEVICES");
    const QStringList entries = visible.split(',');
    const auto end = std::ranges::find_if_not(entries, [](const QString& entry) { return entry.contains(device); });
    const int count = static_cast<int>(end - entries.begin());

    // Inside a job, the variable names that job's own GPUs.
    const bool hasSize = (spec.compute && !spec.compute->resources && !spec.compute->name.isEmpty())
                         || (!spec.compute && !spec.templateName.isEmpty());
    if (count == 0 || hasSize || qEnvironmentVariableIsSet("TRAINYARD_JOB_ID"))
        return spec;
    const int tasks = static_cast<int>(spec.deployment.value_or(Deployment{}).taskCount());
    Resources resources = spec.resources();
    resources.gpus = std::max(count / std::max(tasks, 1), 1);
    spec.compute = spec.compute.value_or(Compute{});
    spec.compute->resources = resources;
    printLine(Tr::tr("note: Since CUDA_VISIBLE_DEVICES is %1, the job asks for %2. The queue chooses which.")
                  .arg(visible, counted(totalOf(spec.tasks()).gpus, "GPU", "GPUs")),
              stderr);
    return spec;
}

} // namespace ty::cli
