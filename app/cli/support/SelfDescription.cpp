#include "app/cli/support/SelfDescription.h"

#include "models/core/Text.h"
#include "models/domain/job/JobStatus.h"

#include <CLI/CLI.hpp>

namespace ty::cli {
namespace {

QString roff(const std::string& text)
{
    QString escaped = "\\&";
    for (const char32_t c : fromUtf8(text).toStdU32String()) {
        if (c == '\\')
            escaped += "\\e";
        else if (c == '-')
            escaped += "\\-";
        else if (c < 128)
            escaped += QString(QChar(c));
        else
            escaped += QString("\\[u%1]").arg(QString::number(c, 16).toUpper(), 4, '0');
    }
    return escaped;
}

struct CommandHelp {
    std::string usage;
    std::vector<std::pair<std::string, std::string>> arguments; ///< Each with its description.
    QStringList examples;
};

CommandHelp helpOf(const CLI::App& command, const std::string& path)
{
    CommandHelp help{path};
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr())
            continue;
        const std::string value = option->get_type_name();
        const std::string name = option->get_name(true, true) + (value.empty() ? "" : ' ' + value);
        if (option->get_positional())
            help.usage += ' ' + (option->get_required() ? name : '[' + name + ']');
        help.arguments.emplace_back(name, option->get_description());
    }
    for (const QString& line : fromUtf8(command.get_footer()).split('\n').sliced(1))
        help.examples << line.trimmed();
    return help;
}

QString manualSectionOf(const CLI::App& command, const std::string& path)
{
    const CommandHelp help = helpOf(command, path);
    QString section = ".SS " + roff(help.usage) + '\n' + roff(command.get_description()) + '\n';
    for (const auto& [name, description] : help.arguments)
        section += ".TP\n.B " + roff(name) + '\n' + roff(description) + '\n';
    section += ".PP\nFor example:\n.B " + roff(help.examples.first().toStdString()) + '\n';
    for (const CLI::App* below : command.get_subcommands({}))
        section += manualSectionOf(*below, path + ' ' + below->get_name());
    return section;
}

QString tableCell(const std::string& text)
{
    return fromUtf8(text).replace('|', "\\|").replace('*', "\\*");
}

/// A row for the command, and one for each of its subcommands.
QString referenceRowsOf(const CLI::App& command, const std::string& path)
{
    const CommandHelp help = helpOf(command, path);
    QString rows = "| `" + tableCell(help.usage) + "` | " + tableCell(command.get_description()) + " |\n";
    const std::vector<const CLI::App*> below = command.get_subcommands({});
    const bool isLibraryKind = std::ranges::count(below, "used-by", &CLI::App::get_name) > 0;
    const QStringList commonVerbs{"list", "show", "create", "edit", "duplicate", "used-by", "delete"};
    for (const CLI::App* one : below) {
        if (!isLibraryKind || path == "environment" || !commonVerbs.contains(fromUtf8(one->get_name())))
            rows += referenceRowsOf(*one, path + ' ' + one->get_name());
    }
    return rows;
}

Completion valuesOf(const QString& option, const QString& typed)
{
    static const QHash<QString, LibraryKind> kinds{
        {"project", LibraryKind::Project},   {"cluster", LibraryKind::Cluster},
        {"template", LibraryKind::Template}, {"environment", LibraryKind::Environment},
        {"compute", LibraryKind::Compute},   {"credential", LibraryKind::Credential}};
    Completion completion;
    if (kinds.contains(option))
        completion.takesItem = kinds[option];
    // The last of a list.
    for (const QString& status : option == "status" ? allKeys<JobStatus>() : QStringList()) {
        if (const QString word = typed.left(typed.lastIndexOf(',') + 1) + status; word.startsWith(typed))
            completion.words << word;
    }
    return completion;
}

} // namespace

QString manualPageOf(const CLI::App& app)
{
    QString page = R"(.TH TRAINCTL 1 "" "Trainyard )" TRAINYARD_VERSION R"("
.SH NAME
trainctl \- run and manage training jobs
.SH SYNOPSIS
.B trainctl
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
It uses your personal server, and starts that if need be. After
.B trainctl login
it uses that team server.
.SH COMMANDS
)";
    for (const CLI::App* command : app.get_subcommands({}))
        page += manualSectionOf(*command, "trainctl " + command->get_name());
    return page + R"(.SH ENVIRONMENT
.TP
.B TRAINYARD_HOME
The personal server's data folder.
.TP
.BR TRAINYARD_URL ", " TRAINYARD_TOKEN
Another server, and a token for it.
.SH SEE ALSO
.BR trainyard (1),
.BR trainyard\-server (1),
and the manual, under Help in the console.
)";
}

QString referenceOf(const CLI::App& app)
{
    QString text;
    for (std::string group; const CLI::App* command : app.get_subcommands({})) {
        if (std::exchange(group, command->get_group()) != command->get_group())
            text += "\n### " + fromUtf8(group) + "\n\n| Command | What it does |\n|---|---|\n";
        text += referenceRowsOf(*command, command->get_name());
    }
    text += "\n### Options of run\n\n| Option | What it does |\n|---|---|\n";
    for (const auto& [name, description] : helpOf(*app.get_subcommand("run"), {}).arguments)
        text += "| `" + tableCell(name) + "` | " + tableCell(description) + " |\n";
    return text;
}

Completion completionOf(const CLI::App& app, const QStringList& words)
{
    const CLI::App* command = &app;
    const QStringList before = words.mid(0, words.size() - 1);
    const QString typed = words.value(words.size() - 1);
    for (const QString& word : before) {
        const auto named =
            command->get_subcommands([&word](const CLI::App* below) { return below->check_name(word.toStdString()); });
        command = named.empty() ? command : named.front();
    }
    const CLI::Option* last = before.value(before.size() - 1).startsWith('-')
                                  ? command->get_option_no_throw(before.last().toStdString())
                                  : nullptr;
    if (before.contains("--"))
        return {};
    if (last && !last->get_type_name().empty())
        return valuesOf(before.last().mid(2), typed);

    Completion completion;
    for (const CLI::App* below : command->get_subcommands({}))
        completion.words << fromUtf8(below->get_name());
    for (const CLI::Option* option : command->get_options()) {
        for (const std::string& name : typed.startsWith('-') ? option->get_lnames() : std::vector<std::string>())
            completion.words << "--" + fromUtf8(name);
        completion.takesJob |= option->get_name().starts_with("JOB") && !typed.startsWith('-');
    }
    completion.words.removeIf([&typed](const QString& word) { return !word.startsWith(typed); });
    return completion;
}

} // namespace ty::cli
