#include "models/domain/launch/CommandLine.h"

#include "models/core/Paths.h"
#include "models/domain/launch/Rendezvous.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {
namespace {

/// `${output}` is left alone: it is Hydra's or a shell's.
const QRegularExpression& placeholderPattern()
{
    static const QRegularExpression pattern(R"((?<!\$)\{(output|checkpoints|data\.([^{}]+))\})");
    return pattern;
}

/// Nothing if the job has no such data source.
std::optional<QString> folderFor(const QRegularExpressionMatch& placeholder, const JobSpec& spec,
                                 const JobFolders& folders)
{
    if (placeholder.captured(1) == "output")
        return folders.output;
    if (placeholder.captured(1) == "checkpoints")
        return folders.checkpoints;
    for (const DataSource& source : spec.dataSources()) {
        if (source.answersTo(placeholder.captured(2)) && !source.isReference())
            return dataPathOf(source, folders);
    }
    return std::nullopt;
}

/// A part of a text that stands for one of the job's folders.
struct FolderMention {
    qsizetype start = 0;
    qsizetype end = 0;
    QString folder;
};

/// The placeholders, and the code folder where it begins the full path of a source file. That file must be the copy's,
/// or the job would run later edits.
QList<FolderMention> mentionsIn(const QString& text, const JobSpec& spec, const JobFolders& folders)
{
    QList<FolderMention> mentions;
    for (const QRegularExpressionMatch& match : placeholderPattern().globalMatch(text)) {
        if (const std::optional<QString> folder = folderFor(match, spec, folders))
            mentions << FolderMention{match.capturedStart(), match.capturedEnd(), *folder};
    }
    if (folders.work.isEmpty() || !spec.code.as<LocalPath>() || !text.contains(spec.code.folder()))
        return mentions;
    const QRegularExpression inCode(R"((?<![^\s='"(])()" + QRegularExpression::escape(spec.code.folder())
                                    + R"()/([^.\s][^\s'";&|<>(){}]*))");
    for (const QRegularExpressionMatch& match : inCode.globalMatch(text)) {
        if (isSourceName(match.captured(2)))
            mentions << FolderMention{match.capturedStart(1), match.capturedEnd(1), folders.work};
    }
    std::ranges::sort(mentions, {}, &FolderMention::start);
    return mentions;
}

/// The quotation mark that is open at the end of this part of a script, if any.
QChar openQuoteAfter(QStringView script)
{
    QChar quote;
    for (qsizetype i = 0; i < script.size(); ++i) {
        const QChar c = script[i];
        if (c == '\\' && quote != '\'') {
            ++i;
        } else if (!quote.isNull()) {
            quote = c == quote ? QChar() : quote;
        } else if (c == '\'' || c == '"') {
            quote = c;
        } else if (c == '#' && (i == 0 || script[i - 1].isSpace())) {
            while (i < script.size() && script[i] != '\n')
                ++i;
        }
    }
    return quote;
}

/// So that a shell reads `text` as it is, after this part of a script.
QString quotedAfter(QStringView script, QString text)
{
    static const QRegularExpression specialInDoubleQuotes(R"(([\\"$`]))");
    const QChar quote = openQuoteAfter(script);
    if (quote == '\'')
        return text.replace('\'', R"('\'')");
    if (quote == '"')
        return text.replace(specialInDoubleQuotes, R"(\\1)");
    return shellQuote(text);
}

enum class Reader { Program, Shell };

QString withFolders(const QString& text, const JobSpec& spec, const JobFolders& folders,
                    Reader reader = Reader::Program)
{
    QString expanded;
    qsizetype end = 0;
    for (const FolderMention& mention : mentionsIn(text, spec, folders)) {
        if (mention.start < end)
            continue;
        expanded += text.mid(end, mention.start - end);
        expanded += reader == Reader::Shell ? quotedAfter(text.first(mention.start), mention.folder) : mention.folder;
        end = mention.end;
    }
    return expanded + text.mid(end);
}

/// A startup file is relative to the code folder, and the command may start below that.
QString startupPathOf(const JobSpec& spec)
{
    if (spec.startIn.isEmpty() || isAbsolute(spec.startupFile))
        return spec.startupFile;
    return QDir('/' + spec.startIn).relativeFilePath('/' + spec.startupFile);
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
            const QString value = spec.isSensitive(name) ? typed : withFolders(typed, spec, folders);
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
    static const QRegularExpression structured(
        R"(^(?:(\[(?:[^][]++|(?1))*\])|(?=\{\s*(?:\}|[^{}:,]+:))(\{(?:[^{}]++|(?2))*\}))"
        R"(|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\z)");
    // `{epoch}` or `{val_loss:.2f}`, as in the name of a checkpoint.
    static const QRegularExpression formatField(R"((?<!\$)\{[\w/.]+(:[<>^+#,_\d]*(\.\d+)?(?<!:)[defg%]|:d)?\})");
    static const QRegularExpression beforeQuote(R"((\\*)('|\z))");
    const bool isPattern = value.contains(formatField);
    const bool isStructured = value.contains(structured) && !(isPattern && value.startsWith('{'));
    const bool isSweep = multirun && (!isPattern || value.contains(','));
    if (isSweep || isStructured || value.contains(plain))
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
    if (!spec.startupFile.isEmpty()) {
        const QStringList program = startupArguments(startupPathOf(spec), totalOf(spec.tasks()).gpus > 0);
        return {{}, launcherOf(spec) + program + parameters};
    }
    if (!spec.command.arguments.isEmpty()) {
        const auto expand = [&](const QString& argument) { return withFolders(argument, spec, folders); };
        return {{}, textsOf(spec.command.arguments, expand) + parameters};
    }
    const QString script = withFolders(spec.command.script, spec, folders, Reader::Shell);
    const bool append =
        !(parameters.isEmpty() && spec.resume.isEmpty()) && shapeOfScript(script) == ScriptShape::Simple;
    return {append ? openEnded(script) + " \"$@\"" : script, parameters};
}

QList<CommandWord> wordsOf(const JobSpec& spec)
{
    static const QRegularExpression shellWord(R"re('([^']*)'|"([^"]*)"|([^\s'";&|<>()]+))re");
    QStringList command = spec.command.arguments;
    // `bash -c SCRIPT` is a script too.
    const bool passesScript = command.value(0).endsWith("sh") && command.value(1).endsWith('c');
    for (const QRegularExpressionMatch& match :
         shellWord.globalMatch(passesScript ? command.value(2) : spec.command.script))
        command << match.captured(match.lastCapturedIndex());

    QList<CommandWord> words;
    if (!spec.startupFile.isEmpty())
        words << CommandWord{{}, startupPathOf(spec)};
    for (qsizetype i = 0; i < command.size(); ++i) {
        if (command[i].contains('='))
            words << CommandWord{command[i].section('=', 0, 0), command[i].section('=', 1)};
        else
            words << CommandWord{command.value(i - 1), command[i]};
    }
    for (const Parameter& parameter : spec.parameters + spec.sweep) {
        for (const QString& value : parameter.values)
            words << CommandWord{"--" + parameter.name, value};
    }
    return words;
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
    if (isAbsolute(source.mountAt))
        return source.mountAt;
    if (source.isVolume())
        return source.volumePath();
    const bool isCopied = source.copy == true && !source.isRemote() && !folders.downloads.isEmpty();
    // The last part of the path stays, since a script may go by a file's ending.
    if (isCopied || source.isCarriedTo(folders.podsOn))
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
    return textsOf(words, shellQuote).join(' ');
}

} // namespace ty
