#include "app/server/jobs/submit/EnvironmentBuild.h"

#include "app/server/host/PathChecks.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/wire/DocumentText.h"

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

} // namespace

Result<EnvironmentBuild> EnvironmentBuild::of(const QString& environment, const QByteArray& recipe,
                                              const ClusterStatus& cluster)
{
    static const QRegularExpression unfit(R"([^A-Za-z0-9._-]+)");
    const Result<DocumentNode> document = parseDocument(recipe);
    const Result<QString> decoded = document ? decodeTextFile(recipe) : document.error();
    if (!decoded)
        return decoded.error();
    if (document->value("dependencies").children.empty())
        return Error::at(
            {{"dependencies", Tr::tr("An environment.yml lists its packages here, and this one has none.")}});
    if (recipe.size() > limits::argumentBytes / 2)
        return Error{ErrorCode::TooLarge,
                     Tr::tr("An environment.yml may have %1 at most.").arg(formatSize(limits::argumentBytes / 2))};

    const QString text = QString(*decoded).replace("\r\n", "\n");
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

void awaitBuild(const LibraryItem& environment, const Job& build, const QString& folder, NoteStore& notes)
{
    notes.set(environment.id, topicOf(build), {{"job", build.id}, {"folder", folder}});
}

void adoptBuild(const Job& job, const ClusterParts& parts)
{
    const std::optional<Member> member = parts.members.find(job.owner);
    if (job.status() != JobStatus::Completed || job.spec.command.script != buildScript || !member)
        return;
    for (const LibraryItem& item : parts.library.library().ofKind(LibraryKind::Environment)) {
        const QJsonObject note = NoteStore(parts.database).find(item.id, topicOf(job));
        if (note["job"] != job.id)
            continue;
        LibraryItem built = item;
        if (built.spec.environment->path == built.spec.environment->locations.value(job.spec.cluster))
            built.spec.environment->path = note["folder"].toString();
        built.spec.environment->locations[job.spec.cluster] = note["folder"].toString();
        if (const Result<LibraryItem> saved = parts.library.save(*member, built, item); !saved)
            parts.repository.addNotice(
                job, Tr::tr("The environment keeps its earlier folder. %1").arg(saved.error().firstMessage()),
                EventLevel::Warning);
    }
}

} // namespace ty::server
