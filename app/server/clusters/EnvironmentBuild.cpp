#include "app/server/clusters/EnvironmentBuild.h"

#include "app/server/host/PathChecks.h"
#include "models/domain/DocumentText.h"
#include "models/domain/Limits.h"
#include "models/domain/Text.h"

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
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$tool" env create --prefix "$TARGET" --file environment.yml
    rm "$UNFINISHED"
fi
echo "The environment is ready in $TARGET")sh";

} // namespace

Result<EnvironmentBuild> EnvironmentBuild::of(const QString& environment, const QByteArray& recipe,
                                              const ClusterStatus& cluster)
{
    static const QRegularExpression unfit(R"([^A-Za-z0-9._-]+)");
    const Result<Node> document = parseDocument(recipe);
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
    const QString folder = cluster.workFolder + "/environments/" + QString(environment).replace(unfit, "-").left(40)
                           + '-' + QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(8);
    return EnvironmentBuild{
        folder,
        {.description = Tr::tr("Builds the environment %1 on %2.").arg(inQuotes(environment), cluster.cluster),
         .cluster = cluster.cluster,
         .workdir = noFolder,
         .command = {buildScript},
         .env = {{"TARGET", folder}, {"UNFINISHED", unfinishedMarkOf(folder)}, {"RECIPE", text}},
         .compute = Compute{.resources = Resources{2000, 4 * GiB}}}};
}

} // namespace ty::server
