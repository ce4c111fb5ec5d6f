#include "tests/support/Yard.h"

#include "app/common/system/ProcessScope.h"
#include "models/wire/Wire.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QSaveFile>

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <csignal>

namespace ty::test {
namespace {

ServerLocator moveInto(const QString& home)
{
    for (const char* name :
         {"TRAINYARD_URL", "TRAINYARD_TOKEN", "TRAINYARD_FINGERPRINT", "DBUS_SESSION_BUS_ADDRESS", "XDG_CONFIG_HOME",
          "XDG_DATA_HOME", "VIRTUAL_ENV", "CONDA_PREFIX", "KUBECONFIG", "KUBECACHEDIR", "SSH_AUTH_SOCK", "GIT_DIR",
          "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_GLOBAL"})
        qunsetenv(name);
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys()) {
        if (run::isNetworkSetting(name.toStdString()))
            qunsetenv(qPrintable(name));
    }
    qputenv("HOME", home.toUtf8());
    // A job that gets a ready environment by mistake must not download it.
    writeFile(home + "/.condarc", "offline: true\n");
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

/// A reader never sees half of it.
void replaceFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) < 0 || !file.commit())
        throw std::runtime_error(file.errorString().toStdString());
}

QString withSmallSize(const QString& jobFile)
{
    return jobFile.contains("compute") ? jobFile : jobFile + "\ncompute: {cpus: 0.01}";
}

auto appendTo(QByteArray& bytes)
{
    return [&bytes](const QByteArray& piece) {
        bytes += piece;
        return Result<>();
    };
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
            const sys::ProcessScope scope{launch.marker, claim.cgroup};
            for (std::vector<pid_t> left; !(left = scope.livingMembers()).empty();)
                killAndWait(sys::ProcessId::of(left.front()).value_or(sys::ProcessId{}));
            scope.remove();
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
    replaceFile(home() + "/bin/nvidia-smi.rows", rows);
}

void Yard::setGpuProcesses(const QByteArray& lines) const
{
    replaceFile(home() + "/bin/nvidia-smi.apps", lines);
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

Result<QByteArray> Yard::call(const ApiRequest& request)
{
    return Transport(api().locator()).fetch(request).wait();
}

LibraryItem Yard::add(const QString& collection, const QString& document)
{
    return must(fromJson<LibraryItem>(must(call({"POST", '/' + collection, {}, document.toUtf8()}))));
}

Result<Job> Yard::trySubmit(const QString& jobFile)
{
    static const QRegularExpression choosesFolder(
        R"(^\s*\{|\b(code|snapshot|workdir|template)\W*:|\bcluster: (?!local))");
    const QString inPlace = jobFile.contains(choosesFolder) ? QString() : "\nworkdir: " + quoted(path());
    const Result<QByteArray> answer =
        call({"POST", "/jobs", {{"folder", path()}}, (withSmallSize(jobFile) + inPlace).toUtf8()});
    return answer ? fromJson<Job>(*answer) : answer.error();
}

QString Yard::jobFileOf(const QString& command, const QString& more)
{
    const QString name = ('\n' + more).contains("\nname:") ? QString() : QString("name: job-%1\n").arg(++m_jobCount);
    return withSmallSize(name + "command: " + quoted(command) + '\n' + more);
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
    must(api().logBytes({id, attempt}, range, appendTo(bytes)).wait());
    return bytes;
}

Result<QByteArray> Yard::file(const QString& id, const QString& path)
{
    QByteArray bytes;
    const auto fetched = api().fileBytes(id, path, {}, appendTo(bytes)).wait();
    return fetched ? Result(bytes) : fetched.error();
}

Job Yard::waitForOutput(const Job& job, const QByteArray& text)
{
    waitFor(job.id, JobStatus::Running);
    waitForLog(job.id, text);
    return this->job(job.id);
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
    return execute(programPath("trainctl"), arguments, input);
}

QString Yard::say(const QStringList& arguments, const QByteArray& input) const
{
    const Outcome outcome = trainctl(arguments, input);
    return (outcome.output + outcome.errors + (outcome.exitCode == 0 ? "" : "(failed)")).simplified();
}

Outcome must(const Outcome& outcome)
{
    if (outcome.exitCode != 0)
        throw std::runtime_error(
            ("exit code " + QString::number(outcome.exitCode) + ": " + outcome.errors).toStdString());
    return outcome;
}

QString shell(const Yard& yard, const QString& script)
{
    return must(yard.execute("bash", {"-ec", script})).output.trimmed();
}

QString withGit(const Yard& yard, const QString& script)
{
    writeFile(yard.home() + "/.gitconfig", "[user]\nname = t\nemail = t@example.org\n[core]\nquotePath = off\n");
    return shell(yard, script);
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
