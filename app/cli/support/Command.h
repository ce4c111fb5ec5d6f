#pragma once

#include "app/cli/support/Output.h"
#include "app/cli/support/Session.h"

#include <CLI/App.hpp>

namespace ty::cli {

/// Gives the exit code. An error is printed for it, and exits 1.
using Action = std::function<Result<int>(Session&)>;

/// Declares a command's arguments, and holds their values for as long as the program runs.
class Command {
public:
    /// `group` is its heading in the parent's help.
    Command(CLI::App& parent, const std::string& name, const std::string& summary, Action& chosen,
            const std::string& group = "Commands");

    Command subcommand(const std::string& name, const std::string& summary);
    void alias(const std::string& name);

    /// An option that is not given is a null string. An option begins with a dash and names its value, as in
    /// `-o,--output FILE`. Anything else is a required positional argument.
    const QString& text(const std::string& names, const std::string& help);
    const QStringList& texts(const std::string& names, const std::string& help, bool required = true);
    const bool& flag(const std::string& names, const std::string& help);

    struct JobArgument {
        const QString& job;
        const QString& project;
    };
    JobArgument job();
    const QString& project();
    const QString& cluster();
    const bool& json();

    void runs(Action action);
    /// For a command that has subcommands, when none is given.
    void runsAlone(Action action);

private:
    CLI::App* m_app;
    Action& m_chosen;
};

/// CLI11 splits `[a,b]` in two, and gives `{}`, `%%` and `++` meanings of its own. This hides such a word from it.
std::string guarded(const std::string& word);

void declareSubmit(Command command);
void declareRun(Command command);
void declareList(Command command);
void declareShow(Command command);
void declareWait(Command command);
void declareLogs(Command command);
void declareEvents(Command command);
void declareMetrics(Command command);
void declareCurves(Command command);
void declareResults(Command command);
void declareDiff(Command command);
void declareImport(Command command);
void declareCompare(Command command);
void declareFiles(Command command);
void declareTensorBoard(Command command);
void declareViewer(Command command);
/// Waits until the viewer answers.
Result<int> printViewerLink(Session& session, const ViewerRequest& request, bool json);
void declareStop(Command command);
void declarePause(Command command);
void declareActivate(Command command);
void declareRerun(Command command);
void declareRestore(Command command);
void declarePath(Command command);
void declareEstimate(Command command);
void declareCheckpoints(Command command);
void declareWebhook(Command command);
void declareDelete(Command command);
void declareConnect(Command command);
void declareSsh(Command command);
void declareWorkspace(Command command);
void declareExport(Command command);
void declareLibrary(Command command, LibraryKind kind);
/// The subcommands of `cluster` beside those of the library.
void declareClusterChecks(Command& command);
void declareEnvironmentBuild(Command command);
void declareDataUpload(Command command);
void declareQueue(Command command);
void declareQuota(Command command);
void declareNodes(Command command);
void printClusterNodes(const QList<NodeReport>& nodes);
/// Gives a Kubernetes cluster that lacks them kubectl's current context, and that one's namespace.
Result<LibraryItem> withKubeContext(Session& session, LibraryItem item);
void declareUsage(Command command);
void declareDisk(Command command);
void declareToken(Command command);
void declareAudit(Command command);
void declareMember(Command command);
void declareLogin(Command command);
void declareLogout(Command command);
void declarePassword(Command command);
void declareUpload(Command command);
void declareBrowse(Command command);
void declareServer(Command command);
void declareDoctor(Command command);

} // namespace ty::cli
