#include "app/cli/support/Command.h"
#include "app/cli/support/SelfDescription.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QEventLoop>
#include <QTimer>

namespace ty::cli {
namespace {

void declareCommands(CLI::App& app, Action& chosen)
{
    declareSubmit({app, "submit", "Create a job from a job file, and print its id", chosen});
    declareRun({app, "run", "Run a command as a job, in this folder and the active environment", chosen});
    declareList({app, "list", "List jobs, newest first", chosen});
    declareShow({app, "show", "Show a job's spec, tasks, attempts and reason", chosen});
    declareWait({app, "wait", "Wait for a job to end; exits 0 only if it completed", chosen});
    declareLogs({app, "logs", "Print a job's output, byte for byte", chosen});
    declareEvents({app, "events", "List a job's status changes and the errors in its log", chosen});
    declareMetrics({app, "metrics", "Show a job's CPU, memory and GPU use", chosen});
    declareCurves({app, "curves", "Show the curves of a job, or of a folder of results", chosen});
    declareResults({app, "results", "Show a job's final values, its parameters and what it ran with", chosen});
    declareDiff({app, "diff", "Show how two jobs' code and packages differ", chosen});
    declareImport({app, "import", "Turn the runs of W&B, MLflow, Lightning or TensorBoard into finished jobs", chosen});
    declareCompare({app, "compare", "Set jobs side by side: what differs, and their best and last figures", chosen});
    declareTensorBoard({app, "tensorboard", "Start TensorBoard for jobs, and print its link", chosen});
    declareViewer({app, "viewer", "The running viewers, such as TensorBoard", chosen});
    declarePath({app, "path", "Print a job's folder, where its results are", chosen});
    declareFiles({app, "files", "List, print or download a job's code, outputs and checkpoints", chosen});
    declareCheckpoints({app, "checkpoints", "List a job's checkpoints, newest first", chosen});
    declareEstimate(
        {app, "estimate", "Show when a job should start, how long it should take and what it costs", chosen});
    declareWebhook({app, "webhook", "Deliveries, a test message, and the signing key", chosen});
    declareStop({app, "stop", "Stop jobs", chosen});
    declarePause({app, "pause", "Freeze running jobs, which keep their GPUs", chosen});
    declareActivate({app, "activate", "Resume paused jobs, or queue stopped and failed ones as a new attempt", chosen});
    declareRerun({app, "rerun", "Run jobs that have ended again, as new jobs with the same code", chosen});
    declareDelete({app, "delete", "Move jobs with their logs and outputs to the trash, for 7 days", chosen});
    declareRestore({app, "restore", "Take deleted jobs out of the trash", chosen});
    declareConnect({app, "connect", "Open a shell, or run a command, in a running job", chosen});
    declareWorkspace(
        {app, "workspace", "Start a job for working by hand, with a shell, JupyterLab or VS Code", chosen});
    declareSsh({app, "ssh", "Let ssh, scp, rsync and VS Code into a running job, as their ProxyCommand", chosen});
    declareExport({app, "export", "Print a job as a job file, without its secrets", chosen});
    declareQueue({app, "queue", "Show the waiting jobs in their order, or reorder and pause them", chosen});
    declareQuota({app, "quota", "Limits for a project or a member", chosen});
    declareNodes({app, "nodes", "Show who holds which GPU, or withdraw one", chosen});
    declareUsage({app, "usage", "Show GPU hours and cost by project and member", chosen});
    declareDisk({app, "disk", "Show what jobs and downloads take of the disk, or clean up", chosen});
    declareLibrary({app, "project", "Projects, which group jobs and library items", chosen}, LibraryKind::Project);
    declareLibrary({app, "template", "Templates: parts of a job, with typed parameters", chosen},
                   LibraryKind::Template);
    declareLibrary({app, "environment", "Ready environments, venvs, conda environments and images", chosen},
                   LibraryKind::Environment);
    declareLibrary({app, "compute", "Compute resources", chosen}, LibraryKind::Compute);
    declareLibrary({app, "data", "Data sources: folders, downloads, git and buckets", chosen}, LibraryKind::Data);
    declareLibrary({app, "credential", "Tokens, passwords and keys, stored encrypted", chosen},
                   LibraryKind::Credential);
    declareLibrary({app, "cluster", "Where jobs run: the server's computer, Slurm and Kubernetes", chosen},
                   LibraryKind::Cluster);
    declareUpload({app, "upload", "Copy a data set to the server or a cluster, or go on with that", chosen});
    declareBrowse({app, "browse", "List a folder on the server or a cluster", chosen});
    declareLogin({app, "login", "Sign in to a team server, and use it from now on", chosen});
    declareLogout({app, "logout", "Sign out, and go back to the personal server", chosen});
    declarePassword({app, "password", "Change your password", chosen});
    declareMember({app, "member", "The members of a team server, and their roles", chosen});
    declareToken({app, "token", "API tokens for scripts", chosen});
    declareAudit({app, "audit", "List who has signed in, and changed, stopped or deleted what", chosen});
    declareServer({app, "server", "Look after the server", chosen});
}

/// For the shells' completion scripts. It starts no server, and waits for none for long.
int complete(const CLI::App& app, const QStringList& words)
{
    Completion completion = completionOf(app, words);
    Session session({});
    const auto addNames = [&]<class T>(const Call<Page<T>>& call, auto nameOf) {
        QEventLoop loop;
        QTimer::singleShot(std::chrono::seconds(1), &loop, &QEventLoop::quit);
        call.then(&loop, [&](const Result<Page<T>>& page) {
            for (const T& one : page ? page->items : QList<T>()) {
                if (const QString name = nameOf(one); name.startsWith(words.last()))
                    completion.words << name;
            }
            loop.quit();
        });
        loop.exec();
    };
    if (completion.takesJob && session.api().locator().find())
        addNames(session.api().jobs({.limit = 200, .deleted = words.first() == "restore"}),
                 [](const Job& job) { return job.spec.name; });
    if (completion.takesItem && session.api().locator().find())
        addNames(session.api().library(*completion.takesItem, {}), [](const LibraryItem& item) { return item.name; });
    for (const QString& word : std::as_const(completion.words))
        printLine(word);
    return 0;
}

Result<int> execute(int argc, char** argv)
{
    CLI::App app("Runs and manages Trainyard's training jobs.", "trainctl");
    app.set_version_flag("--version", "trainctl " TRAINYARD_VERSION);
    app.require_subcommand(0, 1);
    app.footer("Add --help to a command for its options. TRAINYARD_URL and TRAINYARD_TOKEN choose another server.");
    Action chosen;
    declareCommands(app, chosen);
    if (argc > 2 && argv[1] == std::string_view("--complete"))
        return complete(app, QStringList(argv + 2, argv + argc));
    if (argc == 2 && argv[1] == std::string_view("--manual-page")) {
        printLine(manualPageOf(app).trimmed());
        return 0;
    }

    // What follows `--` never reaches CLI11, which would take a second `--` in it for its own.
    QStringList trailing;
    if (argc > 1
        && QStringList{"run", "connect", "stop", "pause", "activate", "rerun", "delete", "restore"}.contains(argv[1])) {
        char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
        for (char** word = dashes + 1; word < argv + argc; ++word) {
            if (!isUtf8(*word))
                return Error{ErrorCode::Invalid,
                             Tr::tr("The argument %1 is not valid UTF-8.").arg(inQuotes(fromUtf8(*word)))};
            trailing << fromUtf8(*word);
        }
        argc = static_cast<int>(dashes - argv);
    }
    try {
        std::vector<std::string> words; // CLI11 takes them last first.
        for (int i = argc - 1; i > 0; --i)
            words.push_back(guarded(argv[i]));
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0)
            return app.exit(error);
        QStringList commands;
        for (const CLI::App* command : app.get_subcommands({}))
            commands << fromUtf8(command->get_name());
        const bool isUnknown = !commands.contains(argv[1]) && argv[1][0] != '-';
        printError({ErrorCode::Invalid,
                    isUnknown ? Tr::tr("There is no command %1.").arg(inQuotes(argv[1])) + suggestion(argv[1], commands)
                              : fromUtf8(error.what()) + Tr::tr("\nAdd --help to see what it takes.")});
        return 2;
    }
    if (!chosen) {
        printLine(fromUtf8(app.help()), stderr);
        return 2;
    }
    Session session(trailing);
    Result<int> exitCode = chosen(session);
    if (exitCode && std::ferror(stdout) != 0)
        return Error{ErrorCode::Storage, Tr::tr("The output could not be written.")};
    return exitCode;
}

} // namespace
} // namespace ty::cli

int main(int argc, char** argv)
{
    // Qt would take arguments such as -qmljsdebugger for itself.
    int ownCount = 1;
    const QCoreApplication application(ownCount, argv);
    try {
        const ty::Result<int> exitCode = ty::cli::execute(argc, argv);
        if (exitCode)
            return *exitCode;
        ty::cli::printError(exitCode.error());
        if (ty::isClusterAway(exitCode.error()))
            ty::cli::printLine(ty::Tr::tr("To connect, or to see why that fails: trainctl cluster test NAME"), stderr);
        return 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "trainctl: %s\n", error.what());
        return 1;
    }
}
