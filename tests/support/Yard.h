#pragma once

#include "app/common/protocol/RunFolder.h"
#include "models/client/api/Api.h"
#include "tests/support/Testing.h"

#include <QProcessEnvironment>
#include <QTemporaryDir>

namespace ty::test {

struct Outcome {
    int exitCode = -1;
    QByteArray output;
    QString errors;
};

/// A user's home with a real personal server in it, which starts when it is first needed. While a yard exists, this
/// process's environment is that user's. When it goes, so do its jobs, its server and its files.
class Yard {
public:
    /// `gpuRows` is what the stand-in for nvidia-smi prints. It also hides any real GPU from the test.
    explicit Yard(const QByteArray& gpuRows = {});
    ~Yard();

    static constexpr const char* oneGpu = "0, 0, 0, 1024, A\n";
    static constexpr const char* twoGpus =
        "0, 37, 1024, 40960, NVIDIA A100-SXM4-40GB\n1, [N/A], 2048, 16384, Tesla T4\n";

    QString home() const { return m_root.path(); }
    /// The folder that jobs run in, or a file in it.
    QString path(const QString& name = {}) const { return home() + "/code" + (name.isEmpty() ? name : '/' + name); }
    QString write(const QString& name, const QByteArray& bytes = {}) const { return writeFile(path(name), bytes); }
    /// Copies one of tests/support/scripts into the jobs' folder.
    void addScript(const QString& name) const;
    void setGpuRows(const QByteArray& rows) const;
    /// A line of "INDEX PID TYPE NAME" for each.
    void setGpuProcesses(const QByteArray& lines) const;
    const ServerLocator& locator() const { return m_api.locator(); }

    /// Starts the server if it is not running.
    Api& api();
    void killServer();
    Result<QByteArray> call(const ApiRequest& request);

    /// Posts a library item's document to its collection.
    LibraryItem add(const QString& collection, const QString& document);

    /// Posts a job file as it is. Jobs without a `compute` reserve so little that they all fit. One
    /// that names no code, template or cluster runs in place, in path().
    Result<Job> trySubmit(const QString& jobFile);
    Job submit(const QString& jobFile) { return must(trySubmit(jobFile)); }
    /// A shell command under a name of its own. `more` is further lines of the job file.
    QString jobFileOf(const QString& command, const QString& more = {});
    Job start(const QString& command, const QString& more = {}) { return submit(jobFileOf(command, more)); }
    Job run(const QString& command, const QString& more = {}) { return waitForEnd(start(command, more).id); }

    Job job(const QString& id) { return must(api().job(id).wait()); }
    /// Newest first.
    QList<Job> jobs() { return must(api().jobs({}).wait()).items; }
    /// Throws if the job ends in another status.
    Job waitFor(const QString& id, JobStatus status);
    Job waitForEnd(const QString& id);
    QByteArray log(const QString& id, const LogRange& range = {}, int attempt = 0);
    /// Waits until it has completed.
    QByteArray completedLog(const QString& id) { return log(waitFor(id, JobStatus::Completed).id); }
    Result<QByteArray> file(const QString& id, const QString& path);
    void waitForLog(const QString& id, const QByteArray& text);
    /// Gives the job once it runs and has printed this.
    Job waitForOutput(const Job& job, const QByteArray& text);
    /// A command that waits until release() is called.
    static QString gate(const QString& name = "go") { return "until [ -e " + name + " ]; do sleep 0.02; done"; }
    void release(const QString& name = "go") const { write(name); }
    /// The same for a job that runs in another folder. It first prints "waiting".
    static QString farGate() { return "echo waiting; until [ -e \"$TRAINYARD_OUTPUT_DIR/go\" ]; do sleep 0.05; done"; }
    static void releaseFar(const Job& job) { writeFile(job.outputFolder + "/go", {}); }

    run::RunFolder runFolder(const QString& id, int attempt = 1) const;
    run::Claim claimOf(const QString& id) const;
    /// Runs a program in the jobs' folder, and keeps the event loop going meanwhile.
    Outcome execute(const QString& program, const QStringList& arguments, const QByteArray& input = {}) const;
    Outcome trainctl(const QStringList& arguments, const QByteArray& input = {}) const;
    /// All that trainctl prints, as one line, and "(failed)" if it does.
    QString say(const QStringList& arguments, const QByteArray& input = {}) const;

private:
    QTemporaryDir m_root;
    QProcessEnvironment m_savedEnvironment = QProcessEnvironment::systemEnvironment();
    Api m_api;
    int m_jobCount = 0;
};

/// Throws unless the exit code is 0.
Outcome must(const Outcome& outcome);
/// Gives the output, and throws if the script fails.
QString shell(const Yard& yard, const QString& script);
/// The same, with an identity for commits.
QString withGit(const Yard& yard, const QString& script);

/// Text as a YAML or JSON string.
QString quoted(const QString& text);
/// The processes whose ids are listed in a file.
QList<sys::ProcessId> processesIn(const QString& file);
qsizetype countAlive(const QList<sys::ProcessId>& processes);

} // namespace ty::test
