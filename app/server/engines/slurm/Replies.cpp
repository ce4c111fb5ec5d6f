#include "app/server/engines/slurm/Replies.h"

#include "app/server/host/Secret.h"
#include "models/core/Paths.h"

#include <QRegularExpression>

namespace ty::server::slurm {
namespace {

using Row = QHash<QString, QString>;

const QStringList jobColumns{"JobArrayID", "JobID",     "ArrayJobID", "ArrayTaskID",  "State",         "Reason",
                             "Name",       "UserName",  "Partition",  "Comment",      "NodeList",      "Command",
                             "WorkDir",    "STDOUT",    "STDERR",     "SubmitTime",   "StartTime",     "EndTime",
                             "Nice",       "NumNodes",  "NumCPUs",    "PriorityLong", "tres-per-node", "tres-alloc",
                             "TimeLimit",  "exit_code", "BatchFlag"};
const QStringList nodeColumns{"NodeList", "Partition", "StateLong", "CPUsState", "Memory",    "AllocMem",
                              "Gres",     "GresUsed",  "Features",  "Time",      "Available", "Reason"};

QString formatOf(const QStringList& columns)
{
    return "--Format=" + columns.join(':' + separator() + ',') + ':' + separator();
}

QList<Row> rowsOf(const QString& listing, const QStringList& columns)
{
    const QStringList fields = listing.split(separator());
    QList<Row> rows;
    for (qsizetype first = 0; first + columns.size() < fields.size(); first += columns.size()) {
        Row& row = rows.emplace_back();
        for (qsizetype i = 0; i < columns.size(); ++i) {
            // A site's wrapper may print notices between the rows.
            const QString text = i == 0 ? fields[first].section('\n', -1).trimmed() : fields[first + i];
            row[columns[i]] = text == "(null)" || text == "N/A" ? QString() : text;
        }
    }
    return rows;
}

/// 0 for what is no count. With this bound, no sum or product of two overflows.
int countIn(const QString& text)
{
    return static_cast<int>(std::clamp<qint64>(text.toLongLong(), 0, std::numeric_limits<int>::max()));
}

int gpuCountOf(qint64 count)
{
    return static_cast<int>(std::min<qint64>(count, 1 << 20));
}

std::optional<Time> timeFrom(const QString& seconds)
{
    return seconds.toUInt() > 0 ? std::optional(fromEpochMs(qint64{seconds.toUInt()} * 1000)) : std::nullopt;
}

/// `[days-][hours:]minutes:seconds`
std::optional<Duration> spanFrom(const QString& text)
{
    static const QRegularExpression form(R"(^(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)$)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    const auto part = [&match](int index) { return qint64{countIn(match.captured(index))}; };
    return std::chrono::seconds(((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4));
}

struct GpuGroup {
    QString type;
    int count = 0;
    QString detail;
};

/// `gpu:a100:4(S:0-1),gpu:2`, also behind `gres:` or `gres/`, and with `=` before the count.
QList<GpuGroup> gpuGroupsIn(const QString& text)
{
    static const QRegularExpression form(
        R"((?:^|,)(?:gres[:/])?gpu(?::(?!\d+(?:$|[,(]))(\(null\)|[^:=,(]+))?(?:[:=](\d+))?(?:\(([^)]*)\))?(?=$|,))");
    QList<GpuGroup> groups;
    for (const QRegularExpressionMatch& match : form.globalMatch(text))
        groups << GpuGroup{match.captured(1).remove("(null)"),
                           match.hasCaptured(2) ? gpuCountOf(countIn(match.captured(2))) : 1, match.captured(3)};
    return groups;
}

void readResources(Record& job, const Row& row)
{
    static const QRegularExpression memory(R"((?:^|,)mem=([\d.]+)([KMGT]?))");
    const QRegularExpressionMatch size = memory.match(row["tres-alloc"]);
    const qsizetype unit = size.captured(2).isEmpty() ? 1 : QString("KMGT").indexOf(size.captured(2));
    const double bytes = size.captured(1).toDouble() * static_cast<double>(KiB << (10 * unit));
    job.resources = {countIn(row["NumCPUs"].section('-', 0, 0)) * qint64{1000},
                     static_cast<qint64>(std::min(bytes, 0x1p52))};
    for (const GpuGroup& group : gpuGroupsIn(row["tres-per-node"])) {
        const qint64 nodes = std::max(countIn(row["NumNodes"].section('-', 0, 0)), 1);
        job.resources.gpus = gpuCountOf(job.resources.gpus + group.count * nodes);
        job.gpuType = group.type;
    }
    if (const QList<GpuGroup> counted = gpuGroupsIn(row["tres-alloc"]); job.resources.gpus == 0 && !counted.isEmpty()) {
        job.resources.gpus = counted.first().count;
        job.gpuType = counted.last().type;
    }
}

/// Since 23.02 it is "code:signal", and before that what wait(2) gives.
void readExit(Record& job, const QString& text)
{
    const bool isPair = text.contains(':');
    job.exitCode = isPair ? text.section(':', 0, 0).toInt() : text.toInt() >> 8 & 0xff;
    job.signal = isPair ? text.section(':', 1).toInt() : text.toInt() & 0x7f;
}

QString fileFrom(const QString& pattern, const Row& row)
{
    static const QRegularExpression field(R"(%(\d*)([%AajJNnstux]))");
    const QHash<QString, QString> values{{"%", "%"},
                                         {"A", row["ArrayJobID"]},
                                         {"a", row["ArrayTaskID"].isEmpty() ? "4294967294" : row["ArrayTaskID"]},
                                         {"j", row["JobID"]},
                                         {"J", row["JobID"]},
                                         {"N", expandHosts(row["NodeList"], 1).value(0)},
                                         {"n", "0"},
                                         {"s", "batch"},
                                         {"t", "0"},
                                         {"u", row["UserName"]},
                                         {"x", row["Name"]}};
    QString path;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : field.globalMatch(pattern)) {
        const QString value = values[match.captured(2)];
        const int width = QString("AajJnt").contains(match.captured(2)) ? std::min(match.captured(1).toInt(), 10) : 0;
        path += pattern.mid(done, match.capturedStart() - done) + value.rightJustified(width, '0');
        done = match.capturedEnd();
    }
    path += pattern.mid(done);
    return path.isEmpty() || isAbsolute(path) ? path : row["WorkDir"] + '/' + path;
}

/// For a task of an array that has chosen no file, squeue names the one that a plain job would have.
QString outputFrom(const QString& column, const Row& row)
{
    const bool isMisnamed =
        !row["ArrayTaskID"].isEmpty() && row[column] == row["WorkDir"] + "/slurm-" + row["JobID"] + ".out";
    return fileFrom(isMisnamed ? "slurm-%A_%a.out" : row[column], row);
}

/// `0-2,5`, with the zeros that the first of a range has in front.
QStringList numbersIn(const QString& ranges, qsizetype most)
{
    QStringList numbers;
    for (const QString& range : ranges.split(',', Qt::SkipEmptyParts)) {
        const QString first = range.section('-', 0, 0);
        for (qint64 n = first.toInt(); n <= range.section('-', -1).toInt() && numbers.size() < most; ++n)
            numbers << QString::number(n).rightJustified(first.size(), '0');
    }
    return numbers;
}

Machine machineFrom(const Row& row)
{
    const auto cpus = [&row](int place) { return countIn(row["CPUsState"].section('/', place, place)) * qint64{1000}; };
    Machine machine{
        row["NodeList"], {cpus(3), countIn(row["Memory"]) * MiB}, {cpus(0), countIn(row["AllocMem"]) * MiB}};
    for (const GpuGroup& group : gpuGroupsIn(row["Gres"])) {
        for (int i = 0; i < std::min(group.count, 1024); ++i)
            machine.gpus << Gpu{machine.total.gpus++, group.type.isEmpty() ? "GPU" : group.type};
    }
    for (const GpuGroup& group : gpuGroupsIn(row["GresUsed"])) {
        machine.reserved.gpus = gpuCountOf(machine.reserved.gpus + group.count);
        const QString used =
            group.detail.startsWith("IDX:") ? group.detail.mid(4) : QString("0-%1").arg(group.count - 1);
        for (const QString& index : group.count > 0 ? numbersIn(used, machine.gpus.size()) : QStringList()) {
            if (index.toInt() < machine.gpus.size())
                machine.gpus[index.toInt()].inUse = true;
        }
    }
    return machine;
}

} // namespace

bool Record::isPending() const
{
    return state == "PENDING" || state.startsWith("REQUEUE") || state == "RESV_DEL_HOLD" || state == "SPECIAL_EXIT"
           || state == "EXPEDITING";
}

bool Record::isOver() const
{
    static const QStringList ends{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                  "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};
    return ends.contains(state);
}

const QString& separator()
{
    static const QString mark = '~' + QString::fromLatin1(newSecret().left(10)) + '~';
    return mark;
}

QStringList ownJobsCommand()
{
    return {"squeue", "--noheader", "--all", "--me", "--states=all", formatOf(jobColumns)};
}

QStringList allJobsCommand()
{
    return {"squeue", "--noheader", "--all", "--states=PENDING,RUNNING,SUSPENDED", formatOf(jobColumns)};
}

QList<Record> parseJobs(const QString& listing)
{
    QList<Record> jobs;
    for (const Row& row : rowsOf(listing, jobColumns)) {
        Record job{.id = row["JobArrayID"],
                   .state = row["State"],
                   .reason = row["Reason"],
                   .name = row["Name"],
                   .user = row["UserName"],
                   .partition = row["Partition"],
                   .comment = row["Comment"],
                   .nodes = row["NodeList"],
                   .script = row["Command"],
                   .workFolder = row["WorkDir"],
                   .output = outputFrom("STDOUT", row),
                   .errors = outputFrom("STDERR", row),
                   .submittedAt = timeFrom(row["SubmitTime"]).value_or(Time()),
                   .startAt = timeFrom(row["StartTime"]),
                   .endAt = timeFrom(row["EndTime"]),
                   .priority = row["PriorityLong"].toUInt(),
                   .nice = row["Nice"].toInt(),
                   .timeLimit = spanFrom(row["TimeLimit"]),
                   .isBatch = row["BatchFlag"].toInt() > 0};
        readResources(job, row);
        readExit(job, row["exit_code"]);
        jobs << job;
    }
    return jobs;
}

QList<Record> lineOf(QList<Record> jobs)
{
    jobs.removeIf([](const Record& job) { return !job.isPending(); });
    std::ranges::stable_sort(jobs, {}, [](const Record& job) {
        return std::tuple(-job.priority, job.submittedAt, job.id.section('_', 0, 0).toLongLong());
    });
    return jobs;
}

QStringList accountingCommand(const QString& id)
{
    return {"sacct", "--noheader", "--parsable2", "--allocations", "--format=State,ExitCode,End", "--jobs=" + id};
}

std::optional<Record> parseAccounting(const QString& listing)
{
    const QStringList fields = listing.trimmed().section('\n', -1).split('|');
    Record job{.state = fields[0].section(' ', 0, 0), .endAt = timeFrom(fields.value(2))}; // "CANCELLED by 1000"
    readExit(job, fields.value(1));
    return job.isOver() ? std::optional(job) : std::nullopt;
}

QStringList nodesCommand()
{
    return {"sinfo", "--noheader", "--Node", formatOf(nodeColumns)};
}

Inventory parseNodes(const QString& listing)
{
    Inventory found;
    QHash<QString, qsizetype> places;
    for (const Row& row : rowsOf(listing, nodeColumns)) {
        const bool isDefault = row["Partition"].endsWith('*');
        const Partition partition{row["Partition"].chopped(isDefault ? 1 : 0), isDefault, row["Available"] == "up",
                                  spanFrom(row["Time"])};
        if (!found.partitions.contains(partition))
            found.partitions << partition;
        if (!places.contains(row["NodeList"])) {
            places[row["NodeList"]] = found.nodes.size();
            found.nodes << ClusterNode{machineFrom(row),
                                       row["StateLong"],
                                       row["Reason"] == "none" ? QString() : row["Reason"],
                                       {},
                                       row["Features"].split(',', Qt::SkipEmptyParts)};
        }
        found.nodes[places[row["NodeList"]]].partitions << partition.name;
    }
    return found;
}

QStringList expandHosts(const QString& list, qsizetype most)
{
    static const QRegularExpression entry(R"((?:[^,\[]|\[[^\]]*\])+)");
    static const QRegularExpression ranged(R"(^([^\[]*)\[([^\]]*)\](.*)$)");
    QStringList names;
    for (const QRegularExpressionMatch& one : entry.globalMatch(list)) {
        QStringList stems{QString()};
        QString rest = one.captured();
        for (QRegularExpressionMatch parts; (parts = ranged.match(rest)).hasMatch(); rest = parts.captured(3)) {
            const QStringList numbers = numbersIn(parts.captured(2), most - names.size());
            QStringList longer;
            for (qsizetype i = 0; i < std::min(stems.size() * numbers.size(), most - names.size()); ++i)
                longer << stems[i / numbers.size()] + parts.captured(1) + numbers[i % numbers.size()];
            stems = longer;
        }
        for (const QString& stem : stems.mid(0, most - names.size()))
            names << stem + rest;
    }
    return names;
}

Receipt parseReceipt(const QString& reply)
{
    static const QRegularExpression end(R"((?:^|\n)exit (\d+)\n\z)");
    static const QRegularExpression id(R"(^(?:Submitted batch job )?(\d+)(?:;\S+)?$)",
                                       QRegularExpression::MultilineOption);
    static const QRegularExpression lost("timed out|Unable to contact|Zero Bytes|Connection re|[Cc]ommunication|"
                                         "Transport endpoint|Unexpected m|standby mode|Broken pipe");
    static const QRegularExpression full("MaxSubmit|GrpSubmit|temporarily una|try again");
    const QRegularExpressionMatch ending = end.match(reply);
    if (!ending.hasMatch())
        return {};
    const QString said = reply.left(ending.capturedStart());
    const int code = ending.captured(1).toInt();
    if (const QRegularExpressionMatch given = id.match(said); given.hasMatch() && code == 0)
        return {Receipt::Kind::Accepted, given.captured(1)};
    // Above 128 it was killed, but 255 is how it refuses an option.
    const bool isUnsure = code == 0 || (code > 128 && code != 255) || said.contains(lost);
    Receipt::Kind kind = Receipt::Kind::Refused;
    if (isUnsure)
        kind = Receipt::Kind::Unsure;
    else if (said.contains(full))
        kind = Receipt::Kind::Full;
    return {kind, {}, complaintIn(said)};
}

QString complaintIn(const QString& errors)
{
    static const QRegularExpression prefix(
        R"(^(s[a-z]+: )?(error: |fatal: )?(slurm_\w+( error)?: |Batch job submission failed: |allocation failure: )?)");
    QStringList sentences;
    for (QString line : errors.split('\n')) {
        line = line.remove(prefix).simplified();
        if (!line.isEmpty())
            sentences << (line.endsWith('.') ? line : line + '.');
    }
    sentences.removeDuplicates();
    return sentences.mid(std::max<qsizetype>(sentences.size() - 3, 0)).join(' ').left(500);
}

} // namespace ty::server::slurm
