#include "app/server/jobs/submit/EnvironmentBuild.h"

#include "app/server/host/PathChecks.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/document/Document.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace ty::server {
namespace {

/// conda and mamba are often shell functions, which leave the program's path in a variable.
constexpr const char* buildScript = R"sh(set -e
for tool in micromamba mamba conda "$MAMBA_EXE" "$CONDA_EXE" ""; do command -v "$tool" >/dev/null && break; done
if [ -z "$tool" ]; then echo "Error: none of micromamba, mamba and conda is on the PATH. Load one in the cluster's set-up lines."; exit 1; fi
if [ -e "$UNFINISHED" ]; then
    printf '%s' "$RECIPE" >environment.yml
    rm -rf "$TARGET"
    # Without a driver on this node, conda would take the builds for the CPU. Any CUDA 12 runs on a driver for 12.0.
    [ -z "$FOR_GPUS" ] || nvidia-smi >/dev/null 2>&1 || export CONDA_OVERRIDE_CUDA="${CONDA_OVERRIDE_CUDA-12.0}"
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create --prefix "$TARGET" --file environment.yml
    rm "$UNFINISHED"
fi
echo "The environment is ready in $TARGET")sh";

QString topicOf(const Job& build)
{
    return "build on " + build.spec.cluster;
}

/// A job that makes a conda environment on a cluster, from an `environment.yml`.
struct EnvironmentBuild {
    QString folder; ///< Each recipe gets its own, so that running jobs keep what they started with.
    JobSpec spec;   ///< Without a name and a project.
};

Result<EnvironmentBuild> planBuild(const QString& environment, const QByteArray& recipe, const ClusterStatus& cluster)
{
    static const QRegularExpression unfit(R"([^A-Za-z0-9._-]+)");
    const DocumentNode document = TRY(parseDocument(recipe));
    const QString decoded = TRY(decodeTextFile(recipe));
    if (document.value("dependencies").children.empty())
        return Error::at(
            {{"dependencies", Tr::tr("An environment.yml lists its packages here, and this one has none.")}});
    if (recipe.size() > limits::argumentBytes / 2)
        return Error{ErrorCode::TooLarge,
                     Tr::tr("An environment.yml may have %1 at most.").arg(formatSize(limits::argumentBytes / 2))};

    const QString text = QString(decoded).replace("\r\n", "\n");
    const QString forGpus = cluster.whole().total.gpus > 0 ? "yes" : "";
    const QString folder =
        cluster.workFolder + "/environments/" + QString(environment).replace(unfit, "-").left(40) + '-'
        + QCryptographicHash::hash((text + forGpus).toUtf8(), QCryptographicHash::Sha256).toHex().left(8);
    return EnvironmentBuild{
        folder,
        {.description = Tr::tr("Builds the environment %1 on %2.").arg(inQuotes(environment), cluster.cluster),
         .cluster = cluster.cluster,
         .workdir = noFolder,
         .command = {buildScript},
         .env = {{"TARGET", folder}, {"UNFINISHED", unfinishedMarkOf(folder)}, {"RECIPE", text}, {"FOR_GPUS", forGpus}},
         .compute = Compute{.resources = Resources{2000, 4 * GiB}}}};
}

} // namespace

void EnvironmentBuilds::adopt(const Job& job) const
{
    const std::optional<Member> member = members.find(job.owner);
    if (job.status() != JobStatus::Completed || job.spec.command.script != buildScript || !member)
        return;
    for (const LibraryItem& item : library.library().ofKind(LibraryKind::Environment)) {
        const QJsonObject note = notes.find(item.id, topicOf(job));
        if (note["job"] != job.id)
            continue;
        LibraryItem built = item;
        if (built.spec.environment->path == built.spec.environment->locations.value(job.spec.cluster))
            built.spec.environment->path = note["folder"].toString();
        built.spec.environment->locations[job.spec.cluster] = note["folder"].toString();
        if (const Result<LibraryItem> saved = library.save(*member, built, item); !saved)
            repository.addNotice(
                job, Tr::tr("The environment keeps its earlier folder. %1").arg(saved.error().firstMessage()),
                EventLevel::Warning);
    }
}

Async<Result<Job>> EnvironmentBuilds::start(Owner owner, Member member, Request request) const
{
    const ItemKey& key = request.environment;
    const auto findItem = [&]() -> std::optional<LibraryItem> {
        const Result<LibraryItem> found = library.find(member, key);
        return found ? std::optional(*found) : std::nullopt;
    };
    std::optional<LibraryItem> item = findItem();
    if (item && (item->spec.isInContainer() || item->key() == ItemKey{LibraryKind::Environment, "host"}))
        co_return Error{
            ErrorCode::Conflict,
            Tr::tr("%1 has no folder of its own. Add a conda environment, and build that.").arg(inQuotes(item->name))};
    const Engine* engine = CO_TRY(engines.clusterFor(member, request.cluster));
    if (engine->capabilities().needsContainer)
        co_return Error::at({{"cluster", Tr::tr("On %1 a job runs in an image, so there is no environment to build.")
                                             .arg(engine->capabilities().title)}});
    CO_TRY(co_await engine->connection().connected().on(owner));

    EnvironmentBuild build = CO_TRY(planBuild(key.name, request.recipe, engine->status()));
    const auto mark = [account = engine->connection().account(), folder = build.folder] {
        return account->inspect(folder).kind == PathInfo::Kind::Folder
               || (account->makeFolders(folder.section('/', 0, -2))
                   && account->writeAtomically(unfinishedMarkOf(folder).toStdString(), ""));
    };
    if (!co_await inBackground(mark).on(owner))
        co_return Error{ErrorCode::Storage,
                        Tr::tr("%1 could not be made on %2.").arg(build.folder, build.spec.cluster)};

    item = findItem();
    LibraryItem placed = item.value_or(
        LibraryItem{.kind = LibraryKind::Environment,
                    .name = key.name,
                    .spec = {.environment = Environment{key.name, EnvironmentKind::Conda, build.folder}}});
    placed.project = item ? item->project : key.project;
    placed.spec.environment->locations[build.spec.cluster] = build.folder;
    CO_TRY(library.prepare(member, placed, item));
    build.spec.project = request.project;
    build.spec.name = "build-" + placed.name.left(80);
    const Job job = CO_TRY(co_await submits.submit(owner, member, {.spec = build.spec, .takesFreeName = true}));
    if (item && item->spec.environment->locations.contains(build.spec.cluster))
        notes.set(item->id, topicOf(job), {{"job", job.id}, {"folder", build.folder}});
    else
        std::ignore = library.save(member, placed, item);
    co_return job;
}

} // namespace ty::server
