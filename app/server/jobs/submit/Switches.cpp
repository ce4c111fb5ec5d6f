#include "app/server/jobs/submit/Switches.h"

#include "models/core/Paths.h"
#include "models/core/Units.h"
#include "models/domain/launch/CommandLine.h"

#include <QRegularExpression>

namespace ty::server {
namespace {

std::optional<bool> truthOf(const Parameter& parameter)
{
    if (parameter.values.size() != 1 || parameter.isList)
        return std::nullopt;
    const Result<bool> truth = parseBoolean(parameter.values.first());
    return truth ? std::optional(*truth) : std::nullopt;
}

/// The job's script, and then the files near it whose names promise options.
QStringList filesWithOptions(const JobSpec& spec, const Account& account, const QString& folder)
{
    constexpr qsizetype mostFolders = 30;
    static const QRegularExpression promising(R"((arg|opt|conf|cfg|pars|cli|flag|param|setting).*\.py\z)");
    const QString start = spec.startFolder(folder);
    QStringList files;
    for (const CommandWord& word : wordsOf(spec)) {
        QString path = word.value;
        if (word.option == "-m")
            path = path.replace('.', '/') + ".py";
        if (spec.code.as<LocalPath>() && liesIn(path, spec.code.folder()))
            path = folder + path.mid(spec.code.folder().size());
        if (path.endsWith(".py"))
            files << absolutePath(path, start);
    }
    const QString top = files.value(0, start + "/.").section('/', 0, -2);
    QStringList folders{top};
    for (qsizetype i = 0; i < folders.size(); ++i) {
        for (const QString& name : account.list(folders[i], 1000)) {
            if (name.contains(promising)
                || (i > 0 && name.endsWith(".py") && (folders[i].mid(top.size()) + ".py").contains(promising)))
                files << folders[i] + '/' + name;
            else if (i == 0 && !name.contains('.') && folders.size() < mostFolders)
                folders << top + '/' + name;
        }
    }
    return files;
}

/// The arguments of the call that declares the option. Empty if the script has none.
QString declarationOf(const QString& script, const QString& name)
{
    const QString option = name.startsWith('-') ? name : "--" + name;
    // The call's arguments, with what is nested in them.
    const QRegularExpression declaration(
        R"(^[^#\n]*\b(?:add_argument|add_option|option)(?=\(\s*(?:["'][\w-]+["']\s*,\s*)*["'])"
            + QRegularExpression::escape(option)
            + R"(["'/])(\((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^()]|(?1))*+\)))",
        QRegularExpression::MultilineOption);
    return declaration.match(script).captured(1);
}

/// Nothing for an option that takes a value.
std::optional<QString> offSwitchOf(const QString& declaration, const QString& name)
{
    static const QRegularExpression takesNoValue(R"(["']store_(true|false|const)["']|is_flag\s*=\s*True)");
    static const QRegularExpression pair(R"(["']--[\w-]+/--([\w-]+)["'])"); // As click writes it.
    if (declaration.contains("BooleanOptionalAction"))
        return "no-" + (name.startsWith("--") ? name.sliced(2) : name);
    if (const QRegularExpressionMatch match = pair.match(declaration); match.hasMatch())
        return match.captured(1);
    return declaration.contains(takesNoValue) ? std::optional(QString()) : std::nullopt;
}

QStringList resumeArgumentsIn(const QString& script)
{
    const QString path = run::checkpointPlaceholder;
    static const QRegularExpression takesNoPath(R"(type\s*=\s*(?!str\b|(pathlib\.)?Path\b)|choices\s*=)");
    for (const QString name : {"resume_from_checkpoint", "resume-from-checkpoint", "resume_from", "resume-from",
                               "resume", "ckpt_path", "ckpt-path", "restore"}) {
        const QString declaration = declarationOf(script, name);
        if (offSwitchOf(declaration, name))
            return {"--" + name};
        if (!declaration.isEmpty() && !declaration.contains(takesNoPath))
            return {"--" + name, path};
    }
    static const QRegularExpression initFrom(R"(^init_from\s*=.*resume)", QRegularExpression::MultilineOption);
    if (script.contains("HfArgumentParser") && script.contains("resume_from_checkpoint"))
        return {"--resume_from_checkpoint", path};
    if (script.contains("LightningCLI(") && !script.contains("run=False")) // Then it has no such option.
        return {"--ckpt_path", path};
    if (script.contains("@hydra.main") && script.contains(QRegularExpression(R"(fit\(.*ckpt_path=cfg)")))
        return {"++ckpt_path='" + path + '\''};
    return script.contains(initFrom) ? QStringList("--init_from=resume") : QStringList();
}

} // namespace

QStringList resumeArgumentsOf(const JobSpec& spec, const Account& account, const QString& folder)
{
    if (shapeOfScript(spec.command.script) == ScriptShape::Compound)
        return {};
    if (const QList<CommandWord> words = wordsOf(spec); words.value(0).value.section('/', -1) == "yolo")
        return {"resume=True", QString("model=") + run::checkpointPlaceholder};
    for (const QString& file : isAbsolute(folder) ? filesWithOptions(spec, account, folder) : QStringList()) {
        if (const QStringList arguments = resumeArgumentsIn(QString::fromUtf8(account.readSmallFile(file)));
            !arguments.isEmpty())
            return arguments;
    }
    return {};
}

QStringList yesOrNoParameters(const JobSpec& spec)
{
    QStringList names;
    for (const Parameter& parameter : spec.parameters) {
        if (truthOf(parameter) && !spec.isSensitive(parameter.name))
            names << parameter.name;
    }
    return names;
}

Switches switchesOf(const JobSpec& spec, const Account& account, const QString& folder)
{
    QStringList undecided = yesOrNoParameters(spec);
    if (undecided.isEmpty() || !isAbsolute(folder) || spec.parameterStyle == ParameterStyle::Hydra)
        return {};
    Switches switches;
    for (const QString& file : filesWithOptions(spec, account, folder)) {
        const QString script = QString::fromUtf8(account.readSmallFile(file));
        for (const QString& name : std::exchange(undecided, {})) {
            const QString declaration = declarationOf(script, name);
            if (declaration.isEmpty())
                undecided << name;
            else if (const std::optional<QString> off = offSwitchOf(declaration, name))
                switches.insert(name, *off);
        }
        if (undecided.isEmpty())
            break;
    }
    return switches;
}

JobSpec withSwitches(JobSpec spec, const Switches& switches)
{
    for (const Parameter& parameter : std::exchange(spec.parameters, {})) {
        const std::optional<bool> isOn = switches.contains(parameter.name) ? truthOf(parameter) : std::nullopt;
        if (!isOn)
            spec.parameters << parameter;
        else if (*isOn)
            spec.parameters << Parameter{parameter.name};
        else if (!switches[parameter.name].isEmpty())
            spec.parameters << Parameter{switches[parameter.name]};
    }
    return spec;
}

} // namespace ty::server
