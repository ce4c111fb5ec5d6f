#include "app/cli/support/Commands.h"

#include "app/cli/support/Examples.h"

namespace ty::cli {
namespace {

struct CommandGroup {
    CLI::App& app;
    Action& chosen;
    const char* title;

    Command operator()(const char* name, const char* summary) const { return {app, name, summary, chosen, title}; }
};

void declareJobCommands(CLI::App& app, Action& chosen)
{
    const CommandGroup start{app, chosen, "Start jobs"};
    declareRun(start("run", "Run a command as a job, in a copy of this project and the active environment"));
    declareSubmit(start("submit", "Create a job from a job file, and print its id"));
    declareRerun(start("rerun", "Run ended jobs again, as new jobs with the same code"));
    declareWorkspace(start("workspace", "Start a job for working by hand, with a shell, JupyterLab or VS Code"));

    const CommandGroup watch{app, chosen, "Watch jobs"};
    declareList(watch("list", "List jobs, newest first"));
    declareShow(watch("show", "Show a job's settings, tasks, attempts and reason"));
    declareLogs(watch("logs", "Print a job's output, byte for byte"));
    declareWait(watch("wait", "Wait for a job to end; exits 0 only if it completed"));
    declareEvents(watch("events", "List a job's status changes and the errors in its log"));
    declareMetrics(watch("metrics", "Show a job's CPU, memory and GPU use"));
    declareEstimate(watch("estimate", "Show when a job should start, how long it should take and what it costs"));
    declareConnect(watch("connect", "Open a shell, or run a command, in a running job"));
    declareSsh(watch("ssh", "Let ssh, scp, rsync and VS Code into a running job, as their ProxyCommand"));
    declareWebhook(watch("webhook", "List or test a job's webhooks, or print the signing key"));

    const CommandGroup control{app, chosen, "Control jobs"};
    declareStop(control("stop", "Stop jobs, with time to save"));
    declarePause(control("pause", "Freeze running jobs, which keep their GPUs"));
    declareActivate(control("activate", "Continue paused jobs, or queue stopped and failed ones as a new attempt"));
    declareDelete(control("delete", "Move jobs with their logs and outputs to the trash, for 7 days"));
    declareRestore(control("restore", "Take deleted jobs out of the trash"));

    const CommandGroup results{app, chosen, "Results"};
    declareResults(results("results", "Show a job's final values, its parameters and what it ran with"));
    declareCurves(results("curves", "Show the curves of a job, or of a folder of results"));
    declareCheckpoints(results("checkpoints", "List a job's checkpoints, newest first"));
    declareCompare(results("compare", "Compare jobs: the settings that differ, and their best and last values"));
    declareDiff(results("diff", "Show how two jobs' code and packages differ"));
    declarePath(results("path", "Print a job's folder, where its results are"));
    declareFiles(results("files", "List, print or download a job's code, outputs and checkpoints"));
    declareTensorBoard(results("tensorboard", "Start TensorBoard for jobs, and print its link"));
    declareViewer(results("viewer", "List or stop the running viewers, such as TensorBoard"));
    declareImport(results("import", "Turn the runs of W&B, MLflow, Lightning or TensorBoard into finished jobs"));
    declareExport(results("export", "Print a job as a job file, without its secrets"));
}

void declareServerCommands(CLI::App& app, Action& chosen)
{
    using enum LibraryKind;
    const CommandGroup library{app, chosen, "The library"};
    declareLibrary(library("environment", "Manage environments: ready ones, venvs, conda and images"), Environment);
    declareLibrary(library("data", "Manage data sources: folders, downloads, git and buckets"), Data);
    declareLibrary(library("credential", "Manage tokens, passwords and keys, which are stored encrypted"), Credential);
    declareLibrary(library("template", "Manage templates: parts of a job, with typed parameters"), Template);
    declareLibrary(library("compute", "Manage compute resources: named sizes of CPUs, memory and GPUs"), Compute);
    declareLibrary(library("project", "Manage projects, which group jobs and library items"), Project);

    const CommandGroup machines{app, chosen, "The queue and clusters"};
    declareQueue(machines("queue", "Show the waiting jobs in their order, or reorder and pause them"));
    declareNodes(machines("nodes", "Show which job has which GPU, or withdraw a GPU"));
    declareQuota(machines("quota", "Limit what a project or a member may use"));
    declareUsage(machines("usage", "Show GPU hours and cost by project and member"));
    declareLibrary(machines("cluster", "Add and test Slurm and Kubernetes clusters"), Cluster);
    declareUpload(machines("upload", "Copy a data set to the server or a cluster, or continue a copy"));
    declareBrowse(machines("browse", "List a folder on the server or a cluster"));

    const CommandGroup team{app, chosen, "Team servers"};
    declareLogin(team("login", "Sign in to a team server, and use it from now on"));
    declareLogout(team("logout", "Sign out, and go back to the personal server"));
    declarePassword(team("password", "Change your password"));
    declareToken(team("token", "Manage API tokens for scripts"));
    declareMember(team("member", "Manage the members of a team server, and their roles"));
    declareAudit(team("audit", "List who has signed in, and who has changed, stopped or deleted what"));

    const CommandGroup upkeep{app, chosen, "Maintenance"};
    declareDoctor(upkeep("doctor", "Check the installation, disk, GPUs, environments and clusters"));
    declareDisk(upkeep("disk", "Show what jobs and downloads take of the disk, or clean up"));
    declareServer(upkeep("server", "Start, stop, back up or choose the server"));
}

} // namespace

void declareCommands(CLI::App& app, Action& chosen)
{
    declareJobCommands(app, chosen);
    declareServerCommands(app, chosen);
    addExamples(app);
}

} // namespace ty::cli
