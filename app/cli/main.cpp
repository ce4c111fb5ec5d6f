#include "app/cli/support/Commands.h"
#include "app/cli/support/SelfDescription.h"

#include "models/core/Version.h"
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QEventLoop>
#include <QTimer>

namespace ty::cli {
namespace {

QStringList commandNamesOf(const CLI::App& parent)
{
    QStringList names;
    for (const CLI::App* command : parent.get_subcommands({}))
        names << fromUtf8(command->get_name());
    return names;
}

QString noSuchCommand(const CLI::App& parent, const QString& word)
{
    return Tr::tr("There is no command %1.").arg(inQuotes(word)) + suggestion(word, commandNamesOf(parent));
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

int printHelp(const CLI::App& app, const QStringList& words)
{
    const CLI::App* command = &app;
    std::string path;
    for (const QString& word : words) {
        const auto named =
            command->get_subcommands([&word](const CLI::App* below) { return below->check_name(word.toStdString()); });
        if (named.empty()) {
            printError({ErrorCode::Invalid, noSuchCommand(*command, word)});
            return 2;
        }
        path += (path.empty() ? "" : " ") + command->get_name();
        command = named.front();
    }
    printLine(fromUtf8(command->help(path)).trimmed());
    return 0;
}

Result<int> execute(int argc, char** argv)
{
    CLI::App app("Runs and manages Trainyard's training jobs.", "trainctl");
    app.set_version_flag("--version", std::string("trainctl ") + buildVersion);
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.get_formatter()->label("Positionals", "Arguments");
    app.footer("trainctl help COMMAND shows a command's options and an example.\n"
               "TRAINYARD_URL and TRAINYARD_TOKEN choose another server.");
    Action chosen;
    declareCommands(app, chosen);
    if (argc > 2 && argv[1] == std::string_view("--complete"))
        return complete(app, QStringList(argv + 2, argv + argc));
    if (argc == 2 && argv[1] == std::string_view("--manual-page")) {
        printLine(manualPageOf(app).trimmed());
        return 0;
    }

    if (argc == 2 && argv[1] == std::string_view("--reference")) {
        printLine(referenceOf(app).trimmed());
        return 0;
    }
    if (argc > 1 && argv[1] == std::string_view("help"))
        return printHelp(app, QStringList(argv + 2, argv + argc));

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
        QString message = fromUtf8(error.what()) + Tr::tr("\nAdd --help to see what it takes.");
        if (argv[1] == std::string_view("run") && trailing.isEmpty() && error.get_name() == "ExtrasError")
            message = fromUtf8(error.what())
                      + Tr::tr("\nPut -- before your command: trainctl run -- python train.py --lr 0.1");
        if (!commandNamesOf(app).contains(argv[1]) && argv[1][0] != '-')
            message = noSuchCommand(app, argv[1]);
        printError({ErrorCode::Invalid, message});
        return 2;
    }
    if (!chosen) {
        printLine(fromUtf8(app.help()), stderr);
        return 2;
    }
    Session session(trailing);
    Result<int> exitCode = chosen(session);
    if (!app.got_subcommand("server") && !app.got_subcommand("doctor"))
        session.warnOfOtherRelease();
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
