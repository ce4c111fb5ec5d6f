#include "app/cli/support/Command.h"

namespace ty::cli {

Result<int> printViewerLink(Session& session, const ViewerRequest& request, bool json)
{
    if (request.start)
        printLine(Tr::tr("Waiting for it to answer…"), stderr);
    const Viewer viewer = TRY(session.api().openViewer(request).wait());
    if (viewer.state == ViewerState::Failed)
        return Error{
            ErrorCode::Conflict,
            viewer.message
                + (viewer.needsConsent ? Tr::tr(" To start it all the same, add --allow-shared.") : QString())};
    printLineOrJson(json, viewer, viewer.url);
    return 0;
}

void declareTensorBoard(Command command)
{
    command.alias("visualize");
    const QStringList& words = command.texts("JOB", "The jobs or sweeps, by id or name");
    const QString& project = command.project();
    const QString& tool = command.text("--tool TOOL", "Start this viewer instead of TensorBoard, such as visualdl");
    const QString& folder =
        command.text("--folder FOLDER", "Start in this folder of each job, such as output or code/runs");
    const bool& isLazy = command.flag("--no-start", "Only make the link. The viewer starts when that is followed");
    const bool& allowsShared =
        command.flag("--allow-shared", "Start it even if other accounts on the computer could reach it");
    const bool& json = command.json();
    command.runs([&](Session& session) -> Result<int> {
        const QList<Job> jobs = TRY(session.findJobs(words, project));
        ViewerRequest request{.tool = tool, .folder = folder, .start = !isLazy, .allowShared = allowsShared};
        for (const Job& job : jobs)
            request.jobs << job.id;
        return printViewerLink(session, request, json);
    });
}

void declareViewer(Command command)
{
    Command list = command.subcommand("list", "List the viewers, with their links");
    list.runs([&json = list.json()](Session& session) -> Result<int> {
        const Page<Viewer> viewers = TRY(session.ask(session.api().viewers()));
        QList<QStringList> rows{{"ID", "TOOL", "JOBS", "STATE", "EXPIRES", "LINK"}};
        for (const Viewer& viewer : viewers.items)
            rows << QStringList{viewer.id,
                                viewer.title,
                                viewer.jobNames.join(", ").left(40),
                                keyOf(viewer.state),
                                timeText(viewer.expiresAt),
                                viewer.url};
        printTableOrJson(json, viewers.items, rows);
        return 0;
    });
    Command stop = command.subcommand("stop", "Stop a viewer, and revoke its link");
    stop.runs([&id = stop.text("ID", "The viewer's id, from trainctl viewer list")](Session& session) -> Result<int> {
        TRY(session.ask(session.api().stopViewer(id)));
        return 0;
    });
}

} // namespace ty::cli
