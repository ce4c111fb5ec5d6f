#include "app/server/engines/launch/Provisioning.h"

#include "app/common/protocol/Restart.h"
#include "models/core/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <QResource>
#include <QUrl>

namespace ty::server {
namespace {

QString toolFor(const DataSource& source)
{
    return std::array{"", "curl", "git", "rclone", "rclone", "", ""}.at(static_cast<size_t>(source.kind));
}

QString runtimeFor(const Environment& environment, const Account& account)
{
    const bool onlyDocker = account.findProgram("podman").isEmpty() && !account.findProgram("docker").isEmpty();
    return keyOf(environment.runtime.value_or(onlyDocker ? ContainerRuntime::Docker : ContainerRuntime::Podman));
}

/// By field.
QMap<QString, QString> toolsFor(const JobSpec& spec, const Account& account)
{
    QMap<QString, QString> tools;
    for (int i = 0; const DataSource& source : spec.dataSources())
        tools[QString("data[%1]").arg(i++)] = toolFor(source);
    for (int i = 0; const Output& output : spec.outputs)
        tools[QString("outputs[%1].to").arg(i++)] = toolFor(output.to.value_or(DataSource{}));
    if (spec.isInContainer())
        tools["environment"] = runtimeFor(*spec.environment, account);
    tools.removeIf([](const auto& entry) { return entry.value().isEmpty(); });
    return tools;
}

void addTools(run::Launch& launch, const JobSpec& spec, const Account& account)
{
    const auto isForTools = [](const Variable& variable) {
        return run::isNetworkSetting(variable.name.toStdString()) || variable.name == "SSH_AUTH_SOCK"
               || variable.name == "DOCKER_HOST";
    };
    for (const QString& tool : toolsFor(spec, account)) {
        if (const QString path = account.findProgram(tool); !path.isEmpty())
            launch.tools[tool.toStdString()] = path.toStdString();
    }
    QList<Variable> variables = account.loginVariables();
    std::ranges::copy_if(spec.env, std::back_inserter(variables), isForTools);
    launch.toolVariables = asBytes(variables);
}

run::Source runnerSource(const DataSource& source)
{
    const bool isWeb = source.kind == DataKind::Http || source.url.startsWith("http", Qt::CaseInsensitive);
    const QUrl url(source.url);
    QString file = url.fileName(QUrl::FullyDecoded).section('/', -1).remove(QChar(0)).right(100);
    if (file.isEmpty() || file == "." || file == "..")
        file = "download";
    return {.name = source.name.toStdString(),
            .kind = keyOf(source.kind).toStdString(),
            .location = isWeb && url.isValid() ? url.toEncoded().toStdString() : source.location().toStdString(),
            .fileName = file.toStdString(),
            .checksum = source.checksum.toStdString(),
            .unpacks = source.kind == DataKind::Http && source.unpack.value_or(run::isArchiveName(file.toStdString())),
            .goesByName = !source.unpack,
            .unpackLimit = source.unpackLimit,
            .ref = source.ref.toStdString(),
            .endpoint = source.endpoint.toStdString(),
            .region = source.region.toStdString(),
            .credential = source.credential.toStdString(),
            .mountAt = source.mountAt.toStdString()};
}

run::Export runnerExport(const Job& job, const Output& output, const TaskKey& key, const JobFiles& files)
{
    QString from = output.source();
    QString name;
    if (from == "logs") {
        from = fromUtf8(files.runFolderAtWork(job, key).log());
        name = fromUtf8(run::exportedLogName(key.attempt, key.task.toStdString()));
    } else if (from == "output" || from.startsWith("{output}/")) {
        from = job.outputFolder + '/' + from.section('/', 1);
    } else if (from == "checkpoints" || from.startsWith("{checkpoints}/")) {
        from = job.checkpointFolder + '/' + from.section('/', 1);
    } else {
        from = job.spec.startFolder(job.workFolder) + '/' + from;
    }
    from = QDir::cleanPath(from);
    run::Export result{output.name.toStdString(), from.toStdString(),
                       (name.isEmpty() ? from.section('/', -1) : name).toStdString(), runnerSource(*output.to),
                       output.every.value_or(defaultExportPeriod).count()};
    result.to.location = exportPlaceOf(job, output).toStdString();
    return result;
}

run::Container runnerContainer(const JobSpec& spec, const Compute& compute, const Account& account)
{
    const Environment& environment = *spec.environment;
    run::Container container{.image = environment.image.toStdString(),
                             .runtime = runtimeFor(environment, account).toStdString(),
                             .pullPolicy =
                                 keyOf(environment.pullPolicy.value_or(PullPolicy::IfNotPresent)).toStdString(),
                             .credential = environment.credential.toStdString(),
                             .milliCpus = compute.resources.value_or(Resources{}).milliCpus,
                             .memoryBytes = compute.resources.value_or(Resources{}).memory,
                             .sharedMemoryBytes = compute.sharedMemory};
    container.keepsImageFolder =
        !spec.hasFolder() && std::ranges::none_of(spec.dataSources(), [](const DataSource& source) {
            return !source.mountAt.isEmpty() && !isAbsolute(source.mountAt);
        });
    if (account.inspect(spec.baseModel).kind != PathInfo::Kind::Missing)
        container.mounts.push_back(spec.baseModel.toStdString());
    return container;
}

void addPackages(run::Launch& launch, const Job& job, const JobFiles& files)
{
    const Environment environment = job.spec.environment.value_or(Environment{});
    launch.packages = files.packagesOf(job);
    launch.packages.recipe = environment.recipe.toStdString();
    if (environment.isReady()) {
        launch.packages.recipe = environment.label().toStdString();
        launch.packages.text = readyRecipeOf(environment).toStdString();
    }
    for (const QString& requirement : environment.pip)
        launch.packages.pip.push_back(requirement.trimmed().toStdString());
    if (job.spec.isInContainer()) // A folder that is made is also mounted.
        launch.foldersToMake.push_back(launch.packages.folder);
}

/// Outside a container, jobs share these through the user's home.
void shareModelCaches(run::Launch& launch)
{
    for (const auto& [variable, name] : {std::pair("HF_HUB_CACHE", "/.hub"), std::pair("TORCH_HOME", "/.torch")}) {
        launch.baseVariables.emplace_back(variable, launch.cacheFolder + name);
        launch.foldersToMake.push_back(launch.cacheFolder + name);
    }
}

} // namespace

QByteArray readyRecipeOf(const Environment& environment)
{
    return QResource(":/environments/" + environment.recipe.section(':', 1) + ".yml").uncompressedData();
}

void addProvisions(run::Launch& launch, const Job& job, const Compute& compute, const JobFiles& files,
                   const Account& account)
{
    const JobSpec& spec = job.spec;
    for (const QString& path : spec.links()) {
        const QString fromStart =
            QDir(spec.startFolder(spec.code.folder())).relativeFilePath(spec.code.folder() + '/' + path);
        launch.sources.push_back(
            runnerSource({.name = path, .path = spec.code.folder() + '/' + path, .mountAt = fromStart}));
    }
    for (const DataSource& source : spec.dataSources()) {
        launch.sources.push_back(runnerSource(source));
        if (source.isRemote())
            launch.sources.back().link = downloadLinkOf(source, files.foldersOf(job)).toStdString();
        else if (source.copy == true && !source.isCarriedTo(files.foldersOf(job).podsOn))
            launch.sources.back().link =
                dataPathOf({.name = source.name, .path = source.path, .copy = true}, files.foldersOf(job))
                    .toStdString();
    }
    for (const Output& output : spec.outputs) {
        if (output.to && (launch.leads || output.source() == "logs"))
            launch.exports.push_back(runnerExport(job, output, {job.id, launch.attempt, fromUtf8(launch.task)}, files));
    }
    if (spec.isInContainer())
        launch.container = runnerContainer(spec, compute, account);
    if (launch.container.runtime == keyOf(ContainerRuntime::Apptainer).toStdString()) {
        std::swap(launch.container, launch.apptainer);
        if (const QString file = spec.environment->locations.value(spec.cluster); !file.isEmpty())
            launch.apptainer.image = file.toStdString();
    }
    launch.isInPlace = !spec.workdir.isEmpty();

    launch.cacheFolder = account.storage().cache().toStdString();
    addPackages(launch, job, files);
    if (spec.isInContainer() && spec.code.as<BuiltInCode>() && !spec.baseModel.isEmpty())
        shareModelCaches(launch);
    addTools(launch, spec, account);
}

run::Launch launchForSource(const DataSource& source, const Account& account)
{
    run::Launch launch{.sources = {runnerSource(source)}};
    addTools(launch, {.data = QList{source}}, account);
    return launch;
}

DataSource codeAsSource(const GitRepository& repository)
{
    return {.name = Tr::tr("the code"), .kind = DataKind::Git, .url = repository.url, .ref = repository.ref};
}

QList<FieldError> missingTools(const JobSpec& spec, const Account& account)
{
    QList<FieldError> errors;
    const QMap<QString, QString> tools = toolsFor(spec, account);
    for (auto entry = tools.begin(); entry != tools.end(); ++entry) {
        const bool takesEither = entry.key() == "environment" && !spec.environment->runtime;
        if (account.findProgram(*entry).isEmpty())
            errors << FieldError{
                entry.key(), takesEither ? Tr::tr("A container needs podman or docker, and neither is installed.")
                                         : Tr::tr("This needs the program %1, which is not installed.").arg(*entry)};
    }
    return errors;
}

} // namespace ty::server
