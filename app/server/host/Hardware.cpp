#include "app/server/host/Hardware.h"

#include "app/common/protocol/NvidiaSmi.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "models/core/DataFolder.h"
#include "models/core/Text.h"

#include <QProcess>
#include <QStandardPaths>
#include <QStorageInfo>
#include <QThread>

namespace ty::server {
namespace {

QStringList wordsIn(const QString& file)
{
    return fromUtf8(sys::readSmallFile(file.toStdString()).value_or("")).simplified().split(' ');
}

/// In a container or a limited slice, a job has less than the hardware offers.
void applyCgroupLimits(Resources& total)
{
    const auto limitMemory = [&total](const QString& bytes) {
        if (bytes.toLongLong() > 0)
            total.memory = std::min(total.memory, bytes.toLongLong());
    };
    const auto limitCpus = [&total](const QString& quota, const QString& period) {
        if (quota.toLongLong() > 0 && period.toLongLong() > 0) // Never below one CPU, which is the default request.
            total.milliCpus =
                std::clamp<qint64>(quota.toLongLong() * 1000 / period.toLongLong(), 1000, total.milliCpus);
    };
    const QString root = "/sys/fs/cgroup";
    for (QString folder = root + wordsIn("/proc/self/cgroup").filter("0::").value(0).mid(3); folder.startsWith(root);
         folder = folder.section('/', 0, -2)) {
        const QStringList cpu = wordsIn(folder + "/cpu.max");
        limitCpus(cpu.value(0), cpu.value(1));
        limitMemory(wordsIn(folder + "/memory.max").value(0));
    }
    limitMemory(wordsIn(root + "/memory/memory.limit_in_bytes").value(0));
    limitCpus(wordsIn(root + "/cpu/cpu.cfs_quota_us").value(0), wordsIn(root + "/cpu/cpu.cfs_period_us").value(0));
}

void probeGpus(const QString& nvidiaSmi, Machine& machine)
{
    QStringList arguments;
    for (const std::string& argument : run::nvidiaSmiArguments())
        arguments << fromUtf8(argument);
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(nvidiaSmi, arguments);
    if (!process.waitForFinished(15'000)) {
        machine.gpuProblem = Tr::tr("nvidia-smi does not answer.");
        return;
    }
    const std::string output = process.readAll().toStdString();
    for (const run::GpuReport& report : run::parseNvidiaSmi(output))
        machine.gpus << Gpu{report.index, fromUtf8(report.name),
                            report.totalBytes ? std::optional<qint64>(*report.totalBytes) : std::nullopt};
    if (machine.gpus.isEmpty())
        machine.gpuProblem =
            Tr::tr("nvidia-smi says: %1").arg(fromUtf8(output).trimmed().section('\n', 0, 0).left(300));
}

} // namespace

QString findNvidiaSmi()
{
    const QString found = QStandardPaths::findExecutable("nvidia-smi");
    return found.isEmpty() ? QStandardPaths::findExecutable("nvidia-smi", {"/usr/bin", "/usr/lib/wsl/lib"}) : found;
}

Machine probeMachine(const QString& nvidiaSmi)
{
    Machine machine{.name = QSysInfo::machineHostName()};
    machine.total.milliCpus = qint64{1000} * QThread::idealThreadCount();
    machine.total.memory = sys::readLabelledNumber("/proc/meminfo", "MemTotal:").value_or(0) * KiB;
    applyCgroupLimits(machine.total);
    machine.storage = std::max<qint64>(0, QStorageInfo(DataFolder::standard().path).bytesTotal());
    if (!nvidiaSmi.isEmpty())
        probeGpus(nvidiaSmi, machine);
    machine.total.gpus = static_cast<int>(machine.gpus.size());
    return machine;
}

} // namespace ty::server
