#include "app/server/host/GpuProcesses.h"
#include "app/common/system/File.h"
#include "app/common/system/Process.h"
#include "app/common/system/ProcessScope.h"

#include <QProcess>
#include <QRegularExpression>
#include <QSet>

namespace ty::server {
namespace {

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
