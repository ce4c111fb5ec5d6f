#include "app/server/jobs/submit/Admission.h"

#include "app/server/engines/launch/Provisioning.h"
#include "app/server/engines/launch/SpecPathChecks.h"
#include "app/server/host/PathChecks.h"
#include "app/server/jobs/submit/TaskSecrets.h"
#include "app/server/library/EnvironmentSearch.h"
#include "app/server/scheduler/Scheduler.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/document/Document.h"
#include "models/domain/job/JobName.h"
#include "models/domain/job/Sweep.h"
#include "models/domain/launch/CallerShell.h"
#include "models/domain/library/ItemCheck.h"
#include "models/domain/spec/BaseModel.h"
#include "models/domain/spec/Secrets.h"
#include "models/domain/spec/SourceCheck.h"
#include "models/domain/spec/SpecCheck.h"
#include "models/domain/spec/SpecPaths.h"
#include "models/results/CurvePattern.h"
#include <QProcessEnvironment>
#include <QRegularExpression>

namespace ty::server {
namespace {

FieldError nameInUse(const JobSpec& spec)
{
    return {"name",
            Tr::tr("The project %1 already has a job named %2.").arg(inQuotes(spec.project), inQuotes(spec.name))};
}

/// An error in a swept parameter belongs to the sweep, where the user has written it.
Error atSweptFields(Error error, const QList<Parameter>& sweep)
{
    for (FieldError& one : error.fields) {
        const auto swept = std::ranges::find_if(
            sweep, [&one](const Parameter& p) { return sameKey("parameters." + p.name, one.field); });
        if (swept != sweep.end())
            one.field = "sweep." + swept->name;
    }
    return Error::at(error.fields, error.code);
}

bool hasPackages(const Account& account, const std::optional<Environment>& environment, const QStringList& packages)
{
    return environment && LibraryItem{.software = softwareIn(account, *environment)}.lacks(packages).isEmpty();
}

void settleFolder(JobSpec& spec)
{
    if (spec.workdir == noFolder)
        spec.workdir.clear();

    // So that the copy runs, and not the original.
    if (const QString root = (spec.code.isEmpty() ? spec.workdir : spec.code.text()) + '/';
        root.size() > 1 && spec.startupFile.startsWith(root))
        spec.startupFile.remove(0, root.size());
}

} // namespace

std::optional<QString> dataCodeError(const Account& account, const DataSource& source)
{
    if (!source.isWritable() || source.isVolume())
        return Tr::tr("%1 is neither a folder nor a bucket, so code cannot be taken from it.")
            .arg(inQuotes(source.name));
    return source.isRemote() ? std::nullopt : pathError(account, source.path);
}

Result<> Admission::checkRight(const QString& project) const
{
    if (!accounts.isTeam())
        return {};
    const LibraryItem* item = seen.find(LibraryKind::Project, project);
    if (const std::optional<QString> why = item ? std::nullopt : member.whyNotWork())
        return Error{ErrorCode::Forbidden, *why};
    if (!item)
        return Error::at({{"project", seen.whyNotFound(LibraryKind::Project, project)}});
    if (const std::optional<QString> why = member.whyNotSubmit(item->name))
        return Error::at({{"project", *why}}, ErrorCode::Forbidden);
    return accounts.prepare(account);
}

JobSpec Admission::withSecretsFilledIn(JobSpec spec) const
{
    if (spec.shell && !spec.shell->job.isEmpty()) {
        const JobSpec original = sealedSpecOf(spec.shell->job, member, store, library.vault());
        spec = unmasked(spec, original);
        spec.shell = original.shell;
    }
    if (checkUnmasked(spec).isEmpty())
        return spec;
    for (const Reference& reference : referencesOf(spec)) {
        if (const LibraryItem* item = seen.find(reference.kind, reference.name, spec.project))
            spec = unmasked(spec, library.sealedPartOf(*item));
    }
    JobSpec ofShell;
    for (const QString& variable : spec.shell.value_or(CallerShell{}).variables)
        ofShell.env << Variable{variable.section('=', 0, 0), variable.section('=', 1)};
    return unmasked(spec, ofShell);
}

JobSpec Admission::withNetworkSettings(JobSpec spec) const
{
    CallerShell shell = spec.shell.value_or(CallerShell{});
    const bool hasShellOfThisComputer = !shell.variables.isEmpty() && !accounts.isTeam();
    if (hasShellOfThisComputer || spec.isOnCluster() || spec.isInContainer())
        return spec;
    static const QStringList ownVariables = QProcessEnvironment::systemEnvironment().toStringList();
    for (const QString& variable : ownVariables) {
        const bool isServersPassword = accounts.isTeam() && variable.contains('@');
        if (run::isNetworkSetting(variable.section('=', 0, 0).toStdString()) && !isServersPassword
            && !shell.variables.contains(variable)) {
            shell.variables << variable;
            spec.shell = shell;
        }
    }
    return spec;
}

QString Admission::readableCodeOf(const JobSpec& spec) const
{
    if (!spec.snapshot.isEmpty())
        return snapshots.folderOf(spec.snapshot);
    if (spec.code.isEmpty())
        return spec.isOnCluster() ? QString() : spec.workdir;
    return accounts.isTeam() ? QString() : spec.code.text();
}

QList<FieldError> Admission::checkCode(const JobSpec& spec) const
{
    QList<FieldError> errors;
    const auto note = noteInto(errors);
    QString folder = spec.workdir;
    if (!spec.snapshot.isEmpty()) {
        folder = snapshots.folderOf(spec.snapshot);
        if (folder.isEmpty())
            note("snapshot", Tr::tr("There is no snapshot %1.").arg(inQuotes(spec.snapshot)));
    } else if (const auto* builtIn = spec.code.as<BuiltInCode>()) {
        folder = Snapshots::folderOf(*builtIn);
        if (folder.isEmpty())
            note("code", Tr::tr("There is no built-in code named %1.").arg(inQuotes(spec.code.text())));
    } else if (const auto* inData = spec.code.as<FolderInData>()) { // Its files are checked once they have been copied.
        const Result<DataSource> source = seen.folderAt(*inData, spec.project);
        note("code", source ? dataCodeError(account, *source) : source.error().message);
        return errors;
    } else if (const auto* repository = spec.code.as<GitRepository>()) { // Its files are checked after the clone.
        checkSources({.data = QList{codeAsSource(*repository)}}, errors);
        return errors.isEmpty() ? errors : QList<FieldError>{{"code", errors.first().message}};
    } else if (spec.code.isEmpty() ? spec.isOnCluster() : accounts.isTeam()) {
        return errors; // It is on the cluster or on the client, and is checked there or once it has come.
    } else if (!spec.code.isEmpty()) {
        folder = spec.code.text();
        note("code", pathError(account, folder));
    } else if (!folder.isEmpty()) {
        const QString hint =
            spec.isInContainer() ? Tr::tr(" For the image's own folder, give “workdir: none”.") : QString();
        if (const std::optional<QString> error = pathError(account, folder))
            note("workdir", *error + hint);
    }

    if (errors.isEmpty() && spec.code.as<LocalPath>()) {
        for (int i = 0; const QString& path : spec.links()) {
            note(QString("link[%1]").arg(i++), pathError(account, spec.code.folder() + '/' + path, true));
            if (liesIn(spec.startupFile, path))
                folder = spec.code.folder();
        }
    }
    if (errors.isEmpty() && !spec.startIn.isEmpty() && isAbsolute(folder)
        && account.inspect(spec.startFolder(folder)).kind != PathInfo::Kind::Folder)
        note("startIn", Tr::tr("The code has no folder %1.").arg(inQuotes(spec.startIn)));
    const bool isElsewhere =
        (spec.isInContainer() || spec.isOnCluster()) && (folder.isEmpty() || isAbsolute(spec.startupFile));
    if (!errors.isEmpty() || spec.startupFile.isEmpty() || isElsewhere)
        return errors;
    const std::optional<QString> error = startupError(account, spec.startupFile, folder);
    if (error && !spec.snapshot.isEmpty() && spec.code.as<LocalPath>()
        && !startupError(account, spec.startupFile, spec.code.folder()))
        note("startupFile",
             Tr::tr("%1 is not in the snapshot. Does a %2 name it?").arg(inQuotes(spec.startupFile), ignoreFileName));
    else
        note("startupFile", error);
    return errors;
}

std::optional<QString> Admission::recipeError(const JobSpec& spec) const
{
    if (!spec.hasRecipe())
        return std::nullopt;
    const QString& recipe = spec.environment->recipe;
    if (spec.environment->isReady() && readyRecipeOf(*spec.environment).isEmpty())
        return Tr::tr("There is no ready environment %1.").arg(inQuotes(recipe));
    const QString code = readableCodeOf(spec);
    const auto isIn = [&](const QString& folder) {
        return account.inspect(folder + '/' + recipe).kind == PathInfo::Kind::File;
    };
    if (!spec.environment->isReady()
        && (!spec.hasFolder() || (isAbsolute(code) && !isIn(code) && !isIn(spec.startFolder(code)))))
        return Tr::tr("The job's code has no file %1.").arg(inQuotes(recipe));
    return std::nullopt;
}

/// A token that the hub's own client has saved, or a model that it has cached, is as good as the variable.
std::optional<QString> Admission::gateError(const JobSpec& spec, const Engine& engine) const
{
    static const QRegularExpression access(
        "^(HF_TOKEN|HUGGING_FACE_HUB_TOKEN|HF_TOKEN_PATH|HF_HOME|HF_HUB_CACHE|HF_HUB_OFFLINE|HF_ENDPOINT)=");
    if (!spec.code.as<BuiltInCode>() || !isGatedModel(spec.baseModel))
        return std::nullopt;
    QStringList variables = spec.shell.value_or(CallerShell{}).variables;
    for (const Variable& variable : spec.env)
        variables << variable.name + '=';
    const auto hubHas = [this](const QString& path) {
        return account.inspect(account.home() + "/.cache/huggingface/" + path).kind != PathInfo::Kind::Missing;
    };
    const bool isAtHome = engine.connection().sharesDisk() && !spec.isInContainer();
    if (!variables.filter(access).isEmpty()
        || (isAtHome && (hubHas("token") || hubHas("hub/models--" + QString(spec.baseModel).replace('/', "--")))))
        return std::nullopt;
    return Tr::tr("%1 is a gated model. Accept its licence on Hugging Face, and give the job your token as the "
                  "variable HF_TOKEN, from a credential.")
        .arg(inQuotes(spec.baseModel));
}

QList<FieldError> Admission::checkNeeds(const JobSpec& spec, const Machine& machine) const
{
    QList<FieldError> credentials = checkCredentials(spec, seen, spec.project);
    if (const Result<run::Secrets> secrets = secretsFor(spec, {}, {}, library, member.name);
        !secrets && credentials.isEmpty())
        credentials = secrets.error().fields;
    QList<FieldError> errors = checkCode(spec) + credentials;
    const Engine& engine = engines.forCluster(spec.cluster, member.account);
    if (spec.isOnCluster() != engine.capabilities().isRemote) // There is no such cluster, which has its own error.
        return errors;
    noteInto(errors)("environment.recipe", recipeError(spec));
    errors << engine.validate(spec, member, account);
    if (engine.capabilities().placesJobs)
        errors << neverFits(machine, spec);
    return errors;
}

Result<JobSpec> Admission::admit(const JobSpec& submitted, const Machine& machine) const
{
    QList<FieldError> errors;
    JobSpec spec = seen.resolve(submitted, errors);
    const Engine& engine = engines.forCluster(spec.cluster, member.account);
    if (!engine.status().hasFiles())
        return engine.connection().whyAway();
    spec = engine.localized(spec, account);
    settleFolder(spec);
    spec = withSecretsFilledIn(spec);
    const LibraryItem* base = seen.find(LibraryKind::Template, spec.templateName, spec.project);
    const bool isLastResort = spec.environment->isReady() && base && !base->spec.environment && spec.shell
                              && hasPackages(account, activeEnvironment(*spec.shell), base->form.packages);
    const QStringList pip = submitted.environment.value_or(Environment{}).pip;
    const bool onlyAdds =
        !pip.isEmpty() && submitted.environment == Environment{.kind = EnvironmentKind::Host, .pip = pip};
    const bool hasChosenEnvironment =
        (submitted.environment && !onlyAdds)
        || (!isLastResort && (spec.environment->kind != EnvironmentKind::Host || !spec.environment->path.isEmpty()));
    spec = withShellSettled(spec, hasChosenEnvironment, engine.connection().sharesDisk());
    if (onlyAdds)
        spec.environment->pip = pip;
    spec = withNetworkSettings(spec);
    if (!spec.shell && !secretsOfCluster(spec, library).isEmpty())
        spec.shell.emplace(); // Only a job with a sealed part is told what to mask.
    spec = withHomeInValues(spec, engine.homeOf(account));
    const QStringList yesOrNo = yesOrNoParameters(spec);
    if (!knownSwitches.contains(yesOrNo))
        knownSwitches.insert(yesOrNo, switchesOf(spec, account, readableCodeOf(spec)));
    spec = withSwitches(spec, knownSwitches[yesOrNo]);
    spec.sweep.clear();
    errors << checkSpec(spec) << checkUnmasked(spec) << checkNeeds(spec, machine)
           << checkCurvePatterns(spec.curvePatterns);
    // A template may have options for several kinds of cluster.
    JobSpec own = spec;
    std::tie(own.slurm, own.kubernetes) = std::tie(submitted.slurm, submitted.kubernetes);
    errors << checkIgnoredSettings(own, engine.status().engine);
    const bool isOursToQueue = !engine.capabilities().ownsQueue;
    if (isOursToQueue)
        errors << rules.rules(engine.status().cluster).admit(spec, member.name);
    if (const std::optional<QString> why = spec.isUrgent() && isOursToQueue ? member.whyNotUrgent() : std::nullopt)
        return Error::at(QList<FieldError>{{"urgent", *why}} + errors, ErrorCode::Forbidden);
    if (const QString from = spec.checkpointPolicy().from; !from.isEmpty() && !spec.isOnCluster())
        noteInto(errors)("checkpoints.from", pathError(account, from, true));
    if (!spec.filesFrom.isEmpty() && !spec.isOnCluster())
        noteInto(errors)("filesFrom", pathError(account, spec.filesFrom));
    noteInto(errors)("env.HF_TOKEN", gateError(spec, engine));
    if (store.hasName(spec.project, spec.name)) {
        const ErrorCode code = errors.isEmpty() ? ErrorCode::Conflict : ErrorCode::Invalid;
        errors.prepend(nameInUse(spec));
        return Error::at(errors, code);
    }
    if (!errors.isEmpty())
        return Error::at(errors);
    return spec;
}

QList<FieldError> checkCurvePatterns(const QStringList& patterns)
{
    if (patterns.size() > limits::curvePatterns)
        return {{"curvePatterns", Tr::tr("A job may have %1 patterns at most.").arg(limits::curvePatterns)}};
    QList<FieldError> errors;
    for (qsizetype i = 0; i < patterns.size(); ++i) {
        if (const Result<CurvePattern> pattern = CurvePattern::parse(patterns[i]); !pattern)
            errors << FieldError{QString("curvePatterns[%1]").arg(i), pattern.error().message};
    }
    return errors;
}

Result<Admitted> admitAll(const Admission& admission, const JobSpec& submitted, const Machine& machine)
{
    TRY(admission.checkRight(submitted.project));
    QList<FieldError> foundAgainLater;
    JobSpec whole = admission.seen.resolve(submitted, foundAgainLater);
    if (whole.sweep.isEmpty()) {
        const JobSpec job = TRY(admission.admit(submitted, machine));
        return Admitted{{job}};
    }
    const TemplateForm* form = admission.seen.formFor(whole);
    for (const DeclaredParameter& declared : form ? form->parameters : QList<DeclaredParameter>()) {
        if (declared.sensitive)
            whole.sensitive << declared.name;
    }
    QList<FieldError> errors = checkSweep(whole);
    if (const std::optional<QString> error = nameError(whole.name))
        errors << FieldError{"name", *error};
    if (admission.store.hasName(whole.project, whole.name))
        return Error::at({nameInUse(whole)}, ErrorCode::Conflict);
    if (!errors.isEmpty())
        return Error::at(errors);

    Switches bareFlags; // Such a parameter is swept on and off.
    for (const Parameter& parameter : submitted.parameters) {
        if (parameter.isFlag() && whole.parameterStyle != ParameterStyle::Hydra)
            bareFlags.insert(parameter.name, {});
    }
    Admitted admitted{.sweepName = whole.name};
    for (const JobSpec& member : expandSweep(submitted, whole.name, whole.sweep)) {
        const Result<JobSpec> job = admission.admit(member, machine);
        if (!job)
            return atSweptFields(job.error(), whole.sweep);
        admitted.jobs << withSwitches(*job, bareFlags);
    }
    return admitted;
}

} // namespace ty::server
