#include "tests/support/Yard.h"

#include "app/runner/system/Enclosure.h"
#include "models/domain/Wire.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

#include <csignal>

namespace ty::test {
namespace {

ServerLocator moveInto(const QString& home)
{
    for (const char* name : {"TRAINYARD_URL", "TRAINYARD_TOKEN", "TRAINYARD_FINGERPRINT", "DBUS_SESSION_BUS_ADDRESS",
                             "XDG_CONFIG_HOME", "XDG_DATA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX"})
        qunsetenv(name);
    qputenv("HOME", home.toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.toUtf8()); // Keeps the tests away from the user's systemd.
    qputenv("TRAINYARD_HOME", (home + "/data").toUtf8());
    qputenv("PATH", (home + "/bin:/usr/bin:/bin").toUtf8());
    return ServerLocator::standard();
}

void killAndWait(const sys::ProcessId& process)
{
    if (process.isAlive())
        ::kill(process.pid, SIGKILL);
    WAIT_UNTIL(!process.isAlive());
}

} // namespace

Yard::Yard(const QByteArray& gpuRows) : m_api(moveInto(m_root.path()))
{
    QDir().mkpath(path());
    writeFile(home() + "/bin/nvidia-smi", readFile(sourcePath("tests/support/scripts/nvidia-smi")));
    setGpuRows(gpuRows);
}

Yard::~Yard()
{
    try {
        killServer();
        for (QDirIterator claims(locator().data.jobs(), {"claim.json"}, QDir::Files, QDirIterator::Subdirectories);
             claims.hasNext();) {
            const run::RunFolder folder{QFileInfo(claims.next()).path().toStdString()};
            const auto claim = run::parse<run::Claim>(readFile(claims.filePath()).toStdString()).value_or(run::Claim{});
            const auto launch = run::parse<run::Launch>(readFile(QString::fromStdString(folder.launch())).toStdString())
                                    .value_or(run::Launch{});
            killAndWait(claim.runner);
            const sys::Enclosure enclosure{launch.marker, claim.cgroup};
            for (std::vector<pid_t> left; !(left = enclosure.livingMembers()).empty();)
                killAndWait(sys::ProcessId::of(left.front()).value_or(sys::ProcessId{}));
            enclosure.remove();
        }
    } catch (const std::exception& error) {
        qWarning("The yard was not cleared: %s", error.what());
    }
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys())
        qunsetenv(name.toUtf8());
    for (const QString& name : m_savedEnvironment.keys())
        qputenv(name.toUtf8(), m_savedEnvironment.value(name).toUtf8());
}

void Yard::addScript(const QString& name) const
{
    write(name, readFile(sourcePath("tests/support/scripts/" + name)));
}

void Yard::setGpuRows(const QByteArray& rows) const
{
    const QString file = home() + "/bin/nvidia-smi.rows";
    std::rename(writeFile(file + ".new", rows).toUtf8(), file.toUtf8());
}

void Yard::setGpuProcesses(const QByteArray& lines) const
{
    const QString file = home() + "/bin/nvidia-smi.apps";
    std::rename(writeFile(file + ".new", lines).toUtf8(), file.toUtf8());
}

Api& Yard::api()
{
    must(locator().ensureRunning().wait());
    return m_api;
}

void Yard::killServer()
{
    if (const Result<ServerAddress> server = locator().find()) {
        const sys::ProcessId process = sys::ProcessId::of(static_cast<pid_t>(server->pid)).value_or(sys::ProcessId{});
        killAndWait(process);
        const auto stillHolds = [&] {
            const Result<ServerAddress> current = locator().find();
            return current && current->pid == server->pid;
        };
        WAIT_UNTIL(!stillHolds());
    }
}

LibraryItem Yard::add(const QString& collection, const QString& document)
{
    api();
    return must(fromJson<LibraryItem>(
        must(Transport(locator()).fetch({"POST", '/' + collection, {}, document.toUtf8()}).wait())));
}

Result<Job> Yard::trySubmit(const QString& jobFile)
{
    api();
    const QString text = jobFile.contains("compute") ? jobFile : jobFile + "\ncompute: {cpus: 0.01}";
    Transport transport(locator());
    const Result<QByteArray> answer = transport.fetch({"POST", "/jobs", {{"folder", path()}}, text.toUtf8()}).wait();
    return answer ? fromJson<Job>(*answer) : answer.error();
}

Job Yard::start(const QString& command, const QString& more)
{
    const QString name = ('\n' + more).contains("\nname:") ? QString() : QString("name: job-%1\n").arg(++m_jobCount);
    return submit(name + "command: " + quoted(command) + '\n' + more);
}

Job Yard::waitFor(const QString& id, JobStatus status)
{
    Job seen;
    WAIT_UNTIL((seen = job(id)).status() == status || hasEnded(seen.status()));
    if (seen.status() != status)
        throw std::runtime_error(
            (keyOf(seen.status()) + ": " + seen.current().reason.text + '\n' + log(id)).toStdString());
    return seen;
}

Job Yard::waitForEnd(const QString& id)
{
    Job seen;
    WAIT_UNTIL(hasEnded((seen = job(id)).status()));
    return seen;
}

QByteArray Yard::log(const QString& id, const LogRange& range, int attempt)
{
    QByteArray bytes;
    must(api()
             .logBytes({id, attempt}, range,
                       [&bytes](const QByteArray& piece) {
                           bytes += piece;
                           return Result<>();
                       })
             .wait());
    return bytes;
}

void Yard::waitForLog(const QString& id, const QByteArray& text)
{
    WAIT_UNTIL(log(id).contains(text));
    WAIT_UNTIL(job(id).status() != JobStatus::Preparing); // The log is read directly, and can be ahead of the status.
}

run::RunFolder Yard::runFolder(const QString& id, int attempt) const
{
    return {QString("%1/%2/attempts/%3/worker-0").arg(locator().data.jobs(), id).arg(attempt).toStdString()};
}

run::Claim Yard::claimOf(const QString& id) const
{
    const auto claim = run::parse<run::Claim>(readFile(QString::fromStdString(runFolder(id).claim())).toStdString());
    if (!claim)
        throw std::runtime_error("the task has no claim");
    return *claim;
}

Outcome Yard::execute(const QString& program, const QStringList& arguments, const QByteArray& input) const
{
    QProcess process;
    process.setWorkingDirectory(path());
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    WAIT_UNTIL(process.state() == QProcess::NotRunning);
    const bool exited = process.error() == QProcess::UnknownError || process.error() == QProcess::WriteError;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            QString::fromUtf8(process.readAllStandardError())};
}

Outcome Yard::trainctl(const QStringList& arguments, const QByteArray& input) const
{
    return execute(QCoreApplication::applicationDirPath() + "/trainctl", arguments, input);
}

QString quoted(const QString& text)
{
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact)).sliced(1).chopped(1);
}

QList<sys::ProcessId> processesIn(const QString& file)
{
    QList<sys::ProcessId> processes;
    for (const pid_t pid : sys::readPids(file.toStdString()))
        processes << sys::ProcessId::of(pid).value_or(sys::ProcessId{});
    return processes;
}

qsizetype countAlive(const QList<sys::ProcessId>& processes)
{
    return std::ranges::count_if(processes, &sys::ProcessId::isAlive);
}

} // namespace ty::test
