#include "models/domain/CommandLine.h"
#include "models/domain/Rendezvous.h"

#include <QRegularExpression>

namespace ty {
namespace {

/// `${output}` is left alone: it is Hydra's or a shell's.
const QRegularExpression& placeholderPattern()
{
    static const QRegularExpression pattern(R"((?<!\$)\{(output|checkpoints|data\.([^{}]+))\})");
    return pattern;
}

QString expandPlaceholders(const QString& value, const JobSpec& spec, const JobFolders& folders)
{
    const QList<DataSource> sources = spec.dataSources();
    QString expanded;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : placeholderPattern().globalMatch(value)) {
        expanded += value.mid(end, match.capturedStart() - end);
        end = match.capturedEnd();
        const auto source =
            std::ranges::find_if(sources, [&match](const DataSource& s) { return s.answersTo(match.captured(2)); });
        if (match.captured(1) == "output")
            expanded += folders.output;
        else if (match.captured(1) == "checkpoints")
            expanded += folders.checkpoints;
        else
            expanded +=
                source != sources.end() && !source->isReference() ? dataPathOf(*source, folders) : match.captured();
    }
    return expanded + value.mid(end);
}

bool isHydraMultirun(const JobSpec& spec)
{
    static const QRegularExpression flag(R"((^|\s)(--multirun|-m(?=\s*$))(\s|$))");
    return (spec.command.script + spec.command.arguments.join(' ')).contains(flag)
           || std::ranges::any_of(spec.parameters, [](const Parameter& parameter) {
                  return parameter.isFlag() && QStringList{"-m", "multirun", "--multirun"}.contains(parameter.name);
              });
}

QStringList parameterArguments(const JobSpec& spec, const JobFolders& folders)
{
    const ParameterStyle style = spec.parameterStyle.value_or(ParameterStyle::Equals);
    if (style == ParameterStyle::None)
        return {};
    const bool multirun = style == ParameterStyle::Hydra && isHydraMultirun(spec);
    QStringList arguments;
    for (const Parameter& parameter : spec.parameters) {
        const QString& name = parameter.name;
        const bool isOverride = style == ParameterStyle::Hydra && !name.startsWith('-');
        QStringList values;
        for (const QString& typed : parameter.values) {
            const QString value = spec.isSensitive(name) ? typed : expandPlaceholders(typed, spec, folders);
            values << (isOverride ? hydraValue(value, multirun && value == typed) : value);
        }
        const QString option = name.startsWith('-') ? name : "--" + name;
        static const QStringList hydraFlags{"multirun", "run", "info", "resolve", "help", "hydra-help"};
        if (parameter.isFlag() && isOverride && !name.startsWith('~') && !hydraFlags.contains(name))
            arguments << name + "=null";
        else if (parameter.isFlag())
            arguments << (isOverride && name.startsWith('~') ? name : option);
        else if (isOverride)
            arguments << name + '=' + (parameter.isList ? '[' + values.join(',') + ']' : values.first());
        else if (style == ParameterStyle::Space || parameter.isList || option.size() == 2)
            arguments << option << values;
        else
            arguments << option + '=' + values.first();
    }
    return arguments;
}

QStringList startupArguments(const QString& file, bool hasGpus)
{
    if (file.endsWith(".prototxt", Qt::CaseInsensitive))
        return QStringList{"caffe", "train", "--solver=" + file} + (hasGpus ? QStringList("--gpu=all") : QStringList());
    const QString safe = file.startsWith('-') ? "./" + file : file;
    if (file.endsWith(".py", Qt::CaseInsensitive))
        return {"python3", safe};
    if (file.endsWith(".sh", Qt::CaseInsensitive))
        return {"bash", safe};
    return {safe.contains('/') ? safe : "./" + safe};
}

QStringList launcherOf(const JobSpec& spec)
{
    if (spec.deployment.value_or(Deployment{}).type != DeploymentType::Mpi)
        return {};
    return {"mpirun", "-np", QString::number(mpiRanks(spec.tasks()))};
}

/// Without the blank space and dangling line continuation at its end, so that arguments can follow.
QString openEnded(const QString& script)
{
    QString text = script.trimmed();
    if (text.endsWith(" \\"))
        text.chop(2);
    return text;
}

} // namespace

/// Hydra parses each override with a grammar of its own, in which a comma, a bracket or an accent is not plain text.
/// Values that are already in that grammar (a list, a dictionary, a quoted string, a sweep) pass as they are.
QString hydraValue(const QString& value, bool multirun)
{
    static const QRegularExpression plain(R"(^(?:[A-Za-z0-9_/:+.$%*@?|-]|\$\{[^{}]*\})*\z)");
    static const QRegularExpression structured(R"(^(?:(\[(?:[^][]++|(?1))*\])|\{.*\}|'.*'|".*")\z)");
    static const QRegularExpression beforeQuote(R"((\\*)('|\z))");
    if (multirun || plain.match(value).hasMatch() || structured.match(value).hasMatch())
        return value;
    QString escaped;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : beforeQuote.globalMatch(value)) {
        escaped += value.mid(end, match.capturedStart() - end) + match.captured(1).repeated(2);
        if (match.capturedLength(2) > 0)
            escaped += "\\'";
        end = match.capturedEnd();
    }
    return '\'' + escaped + '\'';
}

ScriptShape shapeOfScript(const QString& script)
{
    const QString text = openEnded(script);
    bool compound = false;
    QChar quote;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar c = text[i];
        const QChar before = i > 0 ? text[i - 1] : QChar(' ');
        const QStringView rest = QStringView(text).mid(i);
        if (quote == '\'') {
            quote = c == '\'' ? QChar() : quote;
        } else if (c == '\\') {
            ++i;
        } else if (rest.startsWith(u"$@") || rest.startsWith(u"${@")) {
            return ScriptShape::PlacesArguments;
        } else if (quote == '"') {
            quote = c == '"' ? QChar() : quote;
        } else if (c == '\'' || c == '"') {
            quote = c;
        } else if (c == '#' && before.isSpace()) {
            compound = true;
            i = text.indexOf('\n', i);
            if (i < 0)
                break;
        } else if (c == '&') {
            compound |= before != '>' && before != '<' && !rest.startsWith(u"&>");
        } else {
            compound |= c == '|' || c == ';' || c == '\n' || (c == '(' && before != '$');
        }
    }
    return compound || !quote.isNull() ? ScriptShape::Compound : ScriptShape::Simple;
}

Invocation invocationOf(const JobSpec& spec, const JobFolders& folders)
{
    const QStringList parameters = parameterArguments(spec, folders);
    if (!spec.startupFile.isEmpty())
        return {{}, launcherOf(spec) + startupArguments(spec.startupFile, totalOf(spec.tasks()).gpus > 0) + parameters};
    if (!spec.command.arguments.isEmpty())
        return {{}, spec.command.arguments + parameters};
    const QString& script = spec.command.script;
    const bool append = !parameters.isEmpty() && shapeOfScript(script) == ScriptShape::Simple;
    return {append ? openEnded(script) + " \"$@\"" : script, parameters};
}

QString commandLineOf(const JobSpec& spec, const JobFolders& folders)
{
    Invocation invocation = invocationOf(spec, folders);
    const QString arguments = shellJoin(invocation.arguments);
    if (invocation.script.isEmpty())
        return arguments;
    return invocation.script.replace("\"$@\"", arguments).trimmed();
}

QString downloadLinkOf(const DataSource& source, const JobFolders& folders)
{
    return folders.downloads + '/' + source.variable().sliced(dataVariable({}).size()).toLower();
}

QString dataPathOf(const DataSource& source, const JobFolders& folders)
{
    if (source.mountAt.startsWith('/'))
        return source.mountAt;
    if (source.isVolume())
        return source.volumePath();
    if (source.isCarriedTo(folders.podsOn)) // The last part stays, since a script may go by a file's ending.
        return downloadLinkOf(source, folders) + '/' + source.path.section('/', -1, -1, QString::SectionSkipEmpty);
    if (!source.isRemote())
        return source.path;
    return folders.downloads.isEmpty() ? "{data." + source.name + '}' : downloadLinkOf(source, folders);
}

QStringList dataNamedIn(const QStringList& values)
{
    QStringList names;
    for (const QString& value : values) {
        for (const QRegularExpressionMatch& match : placeholderPattern().globalMatch(value)) {
            if (match.capturedLength(2) > 0)
                names << match.captured(2);
        }
    }
    return names;
}

QString shellQuote(const QString& word)
{
    static const QRegularExpression plain(R"(^(?:[A-Za-z0-9_@%+=:,./-]|\{[\w.-]+\})+\z)");
    if (plain.match(word).hasMatch() && !(word.contains('{') && word.contains("..")))
        return word;
    return '\'' + QString(word).replace('\'', R"('\'')") + '\'';
}

QString shellJoin(const QStringList& words)
{
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellQuote(word);
    return quoted.join(' ');
}

} // namespace ty
