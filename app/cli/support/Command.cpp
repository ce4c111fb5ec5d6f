#include "app/cli/support/Command.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace ty::cli {
namespace {

constexpr char wordGuard = '\xff'; // Never part of UTF-8.

/// Replacing bad bytes would hand the job something other than what was typed.
QString argumentText(std::string bytes)
{
    if (bytes.starts_with(wordGuard))
        bytes.erase(0, 1);
    if (!isUtf8(bytes))
        throw CLI::ValidationError(
            Tr::tr("The argument %1 is not valid UTF-8.").arg(inQuotes(fromUtf8(bytes))).toStdString());
    return fromUtf8(bytes);
}

CLI::Option* addOption(CLI::App& app, const std::string& names, const CLI::callback_t& take, const std::string& help)
{
    const size_t space = names.find(' ');
    const std::string value = space == std::string::npos ? std::string() : names.substr(space + 1);
    return app.add_option(names.substr(0, space), take, help)->type_name(value);
}

} // namespace

std::string guarded(const std::string& word)
{
    return word.find_first_of("[{%+\xff") == 0 ? wordGuard + word : word;
}

Command::Command(CLI::App& parent, const std::string& name, const std::string& summary, Action& chosen,
                 const std::string& group)
    : m_app(parent.add_subcommand(name, summary)), m_chosen(chosen)
{
    m_app->group(group);
}

Command Command::subcommand(const std::string& name, const std::string& summary)
{
    m_app->require_subcommand(1);
    return {*m_app, name, summary, m_chosen};
}

void Command::alias(const std::string& name)
{
    m_app->alias(name);
}

const QString& Command::text(const std::string& names, const std::string& help)
{
    const auto value = std::make_shared<QString>();
    const auto take = [value](const CLI::results_t& words) {
        *value = words.back().empty() ? QString("") : argumentText(words.back());
        return true;
    };
    addOption(*m_app, names, take, help)->required(!names.starts_with('-'));
    return *value;
}

const QStringList& Command::texts(const std::string& names, const std::string& help, bool required)
{
    const auto values = std::make_shared<QStringList>();
    const auto take = [values](const CLI::results_t& words) {
        for (const std::string& word : words)
            *values << argumentText(word);
        return true;
    };

    CLI::Option* option = addOption(*m_app, names, take, help)->required(required)->take_all();
    if (!names.starts_with('-'))
        option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
    return *values;
}

const bool& Command::flag(const std::string& names, const std::string& help)
{
    const auto value = std::make_shared<bool>(false);
    m_app->add_flag_callback(names, [value] { *value = true; }, help);
    return *value;
}

Command::JobArgument Command::job()
{
    return {text("JOB", "A job's id or name"), project()};
}
const QString& Command::project()
{
    return text("--project NAME", "The project, if several have something of this name");
}
const QString& Command::cluster()
{
    return text("--cluster NAME", "The cluster (default: the server's computer)");
}
const bool& Command::json()
{
    return flag("--json", "Print JSON");
}

void Command::runs(Action action)
{
    m_app->callback([&chosen = m_chosen, action = std::move(action)] { chosen = action; });
}

void Command::runsAlone(Action action)
{
    m_app->require_subcommand(0, 1);
    m_app->callback([app = m_app, &chosen = m_chosen, action = std::move(action)] {
        if (app->get_subcommands().empty())
            chosen = action;
    });
}

} // namespace ty::cli
