#include "app/server/host/Hardware.h"

#include "app/common/protocol/NvidiaSmi.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "app/common/system/ProcessScope.h"
#include "models/core/DataFolder.h"
#include "models/core/Text.h"

#include <QProcess>
#include <QRegularExpression>
#include <QSet>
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

QString answerOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    return process.waitForFinished(10'000) && process.exitCode() == 0 ? process.readAllStandardOutput() : QString();
}

QList<QStringList> rowsOf(const QString& program, const QString& query)
{
    QList<QStringList> rows;
    for (const QString& line : answerOf(program, {query, "--format=csv,noheader,nounits"}).split('\n'))
        rows << line.trimmed().split(", ");
    return rows;
}

/// Browsers, terminals and compositors are listed as compute processes too. Only the long report tells them apart.
QSet<qint64> drawingProcesses(const QString& program)
{
    static const QRegularExpression entry(R"(Process ID\s*: (\d+)\s+Type\s*: \S*G\b)");
    QSet<qint64> pids;
    for (const QRegularExpressionMatch& match : entry.globalMatch(answerOf(program, {"-q", "-d", "PIDS"})))
        pids << match.captured(1).toLongLong();
    return pids;
}

/// From the list of its limits, since the system call answers only for the processes of one's own account.
bool bearsMarker(pid_t pid)
{
    return sys::ProcessScope::isMarker(
        sys::readLabelledNumber("/proc/" + std::to_string(pid) + "/limits", "Max file locks").value_or(0));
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

QMap<int, QList<GpuProcess>> findGpuProcesses(const QString& nvidiaSmi)
{
    // The name comes last, since it could hold a comma.
    QList<QStringList> rows = rowsOf(nvidiaSmi, "--query-compute-apps=gpu_uuid,pid,used_memory,process_name");
    rows.removeIf([](const QStringList& row) { return row.size() < 4; });
    if (rows.isEmpty())
        return {};
    QHash<QString, int> indexes;
    for (const QStringList& row : rowsOf(nvidiaSmi, "--query-gpu=index,uuid"))
        indexes.insert(row.value(1), row.first().toInt());
    const QSet<qint64> drawing = drawingProcesses(nvidiaSmi);

    QMap<int, QList<GpuProcess>> found;
    for (const QStringList& row : std::as_const(rows)) {
        const QString name = row.sliced(3).join(", ").section(" -", 0, 0).section('/', -1).left(100);
        const pid_t pid = row[1].toInt();
        const GpuProcess process{pid, name.startsWith('[') ? QString() : name, row[2].toLongLong() * MiB,
                                 sys::statOf(pid) && !bearsMarker(pid)};
        // A simulator that renders is a training all the same. The MPS server only stands in for its clients.
        const bool isHarmless =
            (drawing.contains(process.pid) && !name.startsWith("python")) || name == "nvidia-cuda-mps-server";
        if (indexes.contains(row.first()) && !isHarmless)
            found[indexes[row.first()]] << process;
    }
    return found;
}

} // namespace ty::server
