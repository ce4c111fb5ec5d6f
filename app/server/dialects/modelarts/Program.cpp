#include "app/server/dialects/modelarts/Program.h"

#include "app/server/dialects/Translation.h"
#include "app/server/dialects/modelarts/Catalog.h"

#include <QDir>
#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

constexpr QLatin1String vendorsJobFolder("/home/ma-user/modelarts/user-job-dir");

/// Empty if it is no storage path.
QString dataUrlOf(const QString& path)
{
    static const QRegularExpression start("^(obs://|/)+", QRegularExpression::CaseInsensitiveOption);
    const QString rest = path.trimmed().remove(start).split('/', Qt::SkipEmptyParts).join('/');
    return path.trimmed().contains(start) && !rest.isEmpty() ? dataScheme + rest : QString();
}

/// There the code's folder lies in a job folder with a fixed path. Here the command starts in the code's folder.
QString inCodeFolder(QString script, const QString& code)
{
    const QString folder = QRegularExpression::escape(code.section('/', -1));
    return code.isEmpty() ? script
                          : script.replace(QRegularExpression(R"((\$MA_JOB_DIR|\$\{MA_JOB_DIR\}|)" + vendorsJobFolder
                                                              + ")/+" + folder + R"((?![\w.-]))"),
                                           ".");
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
    const Result<DataSource> source = call.library().folderAt(url, call.scope);
    if (source)
        return url;
    path.refuse(url.isEmpty() ? Tr::tr("Give a path such as /bucket/folder/ or obs://bucket/folder/.")
                              : Tr::tr("A bucket is the data source of that name. %1").arg(source.error().message));
    return {};
}

JobSpec readProgram(const Field& in, const RouteCall& call, const QString& inherited)
{
    JobSpec spec{.environment = readEngine(in["engine"], call), .code = readStoragePath(in["code_dir"], call)};
    const QString code = in["code_dir"].isGiven() ? spec.code : inherited;
    if (!in["code_dir"].isGiven() || !code.isEmpty())
        spec.startupFile = readBootFile(in["boot_file"], code);
    spec.command = takingParametersAtItsEnd(inCodeFolder(in["command"].text(), code));
    if (spec.command.script.contains("MA_JOB_DIR") || spec.command.script.contains(vendorsJobFolder))
        in["command"].refuse(Tr::tr(
            "MA_JOB_DIR is known only with the last part of code_dir after it. The command starts in that folder."));
    for (const char* key : {"local_code_dir", "working_dir"}) {
        const QString folder = QDir::cleanPath(in[key].text());
        if (folder != vendorsJobFolder && inCodeFolder(folder, code) != ".")
            in[key].unsupported(Tr::tr("The job starts in its copy of code_dir."));
    }
    return spec;
}

QJsonObject noteOnProgram(const Field& in, const JobSpec& spec)
{
    return {{"code", spec.code},
            {"code_dir", in["code_dir"].text()},
            {"startupFile", spec.startupFile},
            {"boot_file", in["boot_file"].text()},
            {"script", spec.command.script},
            {"command", in["command"].text()}};
}

QJsonObject writeProgram(const JobSpec& spec, const QJsonObject& note, const RouteCall& call)
{
    const QString folder =
        spec.hasCodeInData() ? '/' + spec.code.mid(dataScheme.size()) + '/' : spec.code + spec.workdir;
    const bool isSameCode = !spec.code.isEmpty() && note["code"] == spec.code;
    QJsonObject program{{"code_dir", isSameCode ? note["code_dir"] : folder},
                        {"boot_file", isSameCode && note["startupFile"] == spec.startupFile
                                          ? note["boot_file"].toString()
                                      : spec.hasCodeInData() && !spec.startupFile.isEmpty() ? folder + spec.startupFile
                                                                                            : spec.startupFile},
                        {"command", !spec.command.script.isEmpty() && note["script"] == spec.command.script
                                        ? note["command"]
                                        : spec.command.script + shellJoin(spec.command.arguments)}};
    program["engine"] = spec.environment ? writeEngine(*spec.environment, call) : QJsonObject();
    return program;
}

DeclaredParameter readParameter(const Field& in)
{
    const Field constraint = in["constraint"];
    DeclaredParameter declared{
        .name = readChannelName(in),
        .description = in["description"].text(),
        .type = fromKey<ParameterType>(constraint["type"].choice({"String", "Integer", "Float", "Boolean"}))
                    .value_or(ParameterType::String),
        .defaultValue = in["value"].text(),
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
    return {{"name", declared.name},
            {"description", declared.description},
            {"value", declared.defaultValue},
            {"constraint", QJsonObject{{"type", isChoice && !type.isEmpty() ? type : ours},
                                       {"editable", declared.editable},
                                       {"required", declared.required},
                                       {"sensitive", declared.sensitive},
                                       {"valid_type", hasRange       ? "Range"
                                                      : listsChoices ? "Choice"
                                                                     : "None"},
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
