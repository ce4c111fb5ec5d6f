#include "app/server/api/modelarts/Program.h"

#include "app/server/api/modelarts/Catalog.h"
#include "app/server/api/translation/Translation.h"

#include <QDir>
#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

constexpr QLatin1String vendorsFolder("/home/ma-user/modelarts/");
constexpr QLatin1String vendorsJobFolder("/home/ma-user/modelarts/user-job-dir");

/// Empty if it is no storage path.
QString dataUrlOf(const QString& path)
{
    static const QRegularExpression start("^(obs://|/)+", QRegularExpression::CaseInsensitiveOption);
    const QString rest = path.trimmed().remove(start).split('/', Qt::SkipEmptyParts).join('/');
    return path.trimmed().contains(start) && !rest.isEmpty() ? dataScheme + rest : QString();
}

/// ModelArts puts the code's folder in a job folder, MA_JOB_DIR, so a link gives it such a place here.
/// `start` is the working folder, relative to MA_JOB_DIR.
Command inJobFolder(QString script, const QString& code, const std::optional<QString>& start)
{
    script.replace(vendorsJobFolder, "${MA_JOB_DIR}");
    Command command = takingParametersAtItsEnd(script);
    if (script.isEmpty() || (!start && !script.contains("MA_JOB_DIR")))
        return command;
    QString head = R"(export MA_JOB_DIR="$PWD/.job"; mkdir -p .job)";
    if (!code.isEmpty()) // Another task may have made it.
        head += "; ln -sn .. " + shellQuote(".job/" + code.section('/', -1)) + " 2>/dev/null";
    if (start)
        head += "; cd " + shellQuote(".job" + *start) + " || exit";
    return {head + '\n' + command.script + (shapeOfScript(command.script) == ScriptShape::Simple ? " \"$@\"" : "")};
}

/// Below the job folder. Nothing if it is the code's own folder, where a job starts anyway.
std::optional<QString> readStart(const Field& in, const QString& code)
{
    const QString advice = Tr::tr("The code lies in %1.").arg(vendorsJobFolder);
    if (QDir::cleanPath(in["local_code_dir"].text()) != vendorsJobFolder)
        in["local_code_dir"].unsupported(advice);
    const QString folder = QDir::cleanPath(in["working_dir"].text().replace("${MA_JOB_DIR}", vendorsJobFolder));
    if (!(folder + '/').startsWith(vendorsJobFolder + '/'))
        in["working_dir"].unsupported(advice);
    const QString start = folder.mid(vendorsJobFolder.size());
    return folder.isEmpty() || start == '/' + code.section('/', -1) ? std::nullopt : std::optional(start);
}

QString readBootFile(const Field& in, const QString& code)
{
    QString file = in.text().trimmed();
    const QString url = dataUrlOf(file);
    if (!file.isEmpty()
        && (code.isEmpty() || (!url.isEmpty() && !url.startsWith(code + '/')) || file.split('/').contains("..")))
        in.refuse(Tr::tr("It must lie in code_dir."));
    return url.isEmpty() ? file : url.mid(code.size() + 1);
}

void readRange(const Field& constraint, DeclaredParameter& declared)
{
    const QString kind = constraint["valid_type"].choice({"None", "Choice", "Range"});
    const Field range = constraint["valid_range"];
    const DeclaredParameter typeAlone{.type = declared.type};
    QStringList values;
    for (const Field& item : kind.isEmpty() || kind == "None" ? QList<Field>() : range.items()) {
        if (const Result<QString> value = typeAlone.accept(values.emplace_back(item.scalar())); !value)
            item.refuse(value.error().message);
    }
    if (kind == "Choice" && values.isEmpty()) {
        range.refuse(Tr::tr("List the choices."));
    } else if (kind == "Choice") {
        declared.type = ParameterType::Choice;
        declared.choices = values;
    } else if (kind == "Range") {
        const Result<double> lowest = parseNumber(values.value(0));
        const Result<double> highest = parseNumber(values.value(1));
        if (values.size() == 2 && lowest && highest
            && (declared.type == ParameterType::Integer || declared.type == ParameterType::Float))
            std::tie(declared.min, declared.max) = std::pair(*lowest, *highest);
        else
            range.refuse(Tr::tr("A range is the lowest and the highest value of an Integer or a Float."));
    }
}

} // namespace

QString readStoragePath(const Field& path, const RouteCall& call)
{
    QString url = dataUrlOf(path.text());
    if (!path.isGiven())
        return {};
    const Result<DataSource> source = call.library().folderAt({url.mid(dataScheme.size())}, call.scope);
    if (source)
        return url;
    path.refuse(url.isEmpty() ? Tr::tr("Give a path such as /bucket/folder/ or obs://bucket/folder/.")
                              : Tr::tr("A bucket is the data source of that name. %1").arg(source.error().message));
    return {};
}

JobSpec readProgram(const Field& in, const RouteCall& call, const QString& inherited)
{
    JobSpec spec{.environment = readEngine(in["engine"], call), .code = readStoragePath(in["code_dir"], call)};
    const QString code = in["code_dir"].isGiven() ? spec.code.text() : inherited;
    if (!in["code_dir"].isGiven() || !code.isEmpty())
        spec.startupFile = readBootFile(in["boot_file"], code);
    const std::optional<QString> start = readStart(in, code);
    QString script = in["command"].text();
    if (start && script.isEmpty() && !spec.startupFile.isEmpty()) {
        QStringList words =
            invocationOf({.startupFile = code.section('/', -1) + '/' + std::exchange(spec.startupFile, {})}).arguments;
        const QString file = words.takeLast();
        script = shellJoin(words) + " \"$MA_JOB_DIR\"/" + shellQuote(file);
    } else if (start && script.isEmpty()) {
        in["working_dir"].unsupported(Tr::tr("Give it together with boot_file or command."));
    }
    spec.command = inJobFolder(script, code, start);
    if (spec.command.script.contains(vendorsFolder))
        in["command"].refuse(
            Tr::tr("Of %1 there is only user-job-dir here. Inputs and outputs come as parameters.").arg(vendorsFolder));
    return spec;
}

QJsonObject noteOnProgram(const Field& in, const JobSpec& spec)
{
    return {{"code", spec.code.text()},        {"code_dir", in["code_dir"].text()},
            {"startupFile", spec.startupFile}, {"boot_file", in["boot_file"].text()},
            {"script", spec.command.script},   {"command", in["command"].text()}};
}

QJsonObject writeProgram(const JobSpec& spec, const QJsonObject& note, const RouteCall& call)
{
    const auto* inData = spec.code.as<FolderInData>();
    const QString folder = inData ? '/' + inData->path + '/' : spec.code.text() + spec.workdir;
    const bool isSameCode = !spec.code.isEmpty() && note["code"] == spec.code.text();
    QString bootFile = spec.startupFile;
    if (isSameCode && note["startupFile"] == spec.startupFile)
        bootFile = note["boot_file"].toString();
    else if (inData && !spec.startupFile.isEmpty())
        bootFile = folder + spec.startupFile;
    QJsonObject program{{"code_dir", isSameCode ? note["code_dir"] : folder},
                        {"boot_file", bootFile},
                        {"command", !spec.command.script.isEmpty() && note["script"] == spec.command.script
                                        ? note["command"]
                                        : spec.command.script + shellJoin(spec.command.arguments)}};
    program["engine"] = spec.environment ? writeEngine(*spec.environment, call) : QJsonObject();
    return program;
}

QString readValue(const Field& in)
{
    QString value = in.text();
    if (value.contains(vendorsFolder) || value.contains("MA_JOB_DIR"))
        in.refuse(Tr::tr("That folder is not there. Give a path relative to code_dir, or name it in the command."));
    return value;
}

QString readType(const Field& parameter)
{
    return parameter["constraint"]["type"].choice({"String", "Integer", "Float", "Boolean"});
}

DeclaredParameter readParameter(const Field& in)
{
    const Field constraint = in["constraint"];
    DeclaredParameter declared{.name = readChannelName(in),
                               .description = in["description"].text(),
                               .type = fromKey<ParameterType>(readType(in)).value_or(ParameterType::String),
                               .defaultValue = readValue(in["value"]),
                               .required = constraint["required"].flag().value_or(false),
                               .editable = constraint["editable"].flag().value_or(true),
                               .sensitive = constraint["sensitive"].flag().value_or(false)};
    readRange(constraint, declared);
    // Our boolean reaches a script in lower case, and one that was given "False" may compare with just that.
    if (declared.type == ParameterType::Boolean && declared.defaultValue != "true"
        && declared.defaultValue != "false") {
        declared.type = ParameterType::Choice;
        declared.choices = QStringList{"True", "False"};
    }
    return declared;
}

QJsonObject writeParameter(const DeclaredParameter& declared, const QString& type)
{
    const bool isChoice = declared.type == ParameterType::Choice;
    const QString ours =
        std::array{"String", "Integer", "Float", "Boolean", "String"}.at(static_cast<size_t>(declared.type));
    const bool listsChoices = isChoice && type != "Boolean";
    const bool hasRange = declared.min || declared.max;
    const auto bound = [](std::optional<double> value) {
        return value ? QString::number(*value, 'f', QLocale::FloatingPointShortest) : QString();
    };
    const QJsonArray range = hasRange ? QJsonArray{bound(declared.min), bound(declared.max)}
                                      : QJsonArray::fromStringList(listsChoices ? declared.choices : QStringList());
    QString validType = "None";
    if (hasRange)
        validType = "Range";
    else if (listsChoices)
        validType = "Choice";
    return {{"name", declared.name},
            {"description", declared.description},
            {"value", declared.defaultValue},
            {"constraint", QJsonObject{{"type", ours == "String" && !type.isEmpty() ? type : ours},
                                       {"editable", declared.editable},
                                       {"required", declared.required},
                                       {"sensitive", declared.sensitive},
                                       {"valid_type", validType},
                                       {"valid_range", range}}}};
}

QString readChannelName(const Field& in)
{
    static const QRegularExpression form(R"(^[A-Za-z0-9_-]{1,64}\z)");
    QString name = in["name"].required().text();
    if (!name.contains(form))
        in["name"].refuse(Tr::tr("A name is up to 64 letters, digits, “_” and “-”."));
    return name;
}

Parameter inputParameter(const QString& name)
{
    return {name, {"{data." + name + '}'}};
}

Parameter outputParameter(const QString& name)
{
    return {name, {outputNamed(name).from}};
}

bool namesChannel(const Parameter& parameter)
{
    return parameter == inputParameter(parameter.name) || parameter == outputParameter(parameter.name);
}

Output outputNamed(const QString& name)
{
    return {.name = name, .from = "{output}/" + name + '/', .every = std::chrono::seconds(30)};
}

} // namespace ty::server::modelarts
