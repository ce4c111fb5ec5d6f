#include "models/snapshot/FileKinds.h"

#include "models/core/Paths.h"
#include "models/core/Units.h"

#include <QRegularExpression>

namespace ty {
namespace {

QRegularExpression inAnyCase(const char* pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

} // namespace

FolderRole roleOfFolder(const QString& name, FolderRole above)
{
    static const QRegularExpression logs = inAnyCase(R"(^((\w+[-_])?logs|log|logdir|tensorboard|tb)\z)");
    static const QRegularExpression results =
        inAnyCase(R"(^((out|outputs?|results?|checkpoints?|ckpts?|saved)([-_.].*|\d+)?)"
                  R"(|.*[-_](out|outputs?|results|checkpoints|ckpts)|runs|multirun|saves?|weights|work_dirs?)\z)");
    static const QRegularExpression products = inAnyCase(R"(^(samples|generated|predictions|preds|renders|plots)\z)");
    static const QRegularExpression data = inAnyCase(R"((^|[-_.])(data(sets?)?|corpus|corpora)([-_.]|\z))");
    if (name.contains(data))
        return FolderRole::Data;
    if (name.contains(results))
        return FolderRole::Results;
    // Among data, these two are what the job learns from.
    if (above == FolderRole::Data)
        return above;
    if (name.contains(products))
        return FolderRole::Results;
    return name.contains(logs) ? FolderRole::Logs : above;
}

FolderRole roleOfOption(const QString& option)
{
    static const QRegularExpression results =
        inAnyCase(R"((^|[-_.])(out(put)?|save|results?|checkpoints?|ckpt|work|log(ging)?)(dir|path)?([-_.]|\z))");
    static const QRegularExpression data = inAnyCase(R"((^|[-_.])data(set)?(dir|path|root)?([-_.]|\z))");
    if (option.contains(results))
        return FolderRole::Results;
    return option.contains(data) ? FolderRole::Data : FolderRole::Code;
}

Likelihood isModelFile(const QString& name, FolderRole role)
{
    static const QRegularExpression onlyModels =
        inAnyCase(R"(\.(ckpt|onnx|gguf|keras|caffemodel|solverstate|pdparams|pdopt|params|nemo|data-\d+-of-\d+)\z)");
    static const QRegularExpression mostlyModels = inAnyCase(R"(\.(pth?|pth\.tar|safetensors)\z)");
    static const QRegularExpression alsoModels =
        inAnyCase(R"(\.(bin|h5|hdf5|pkl|pickle|joblib|npz|msgpack|pb|zip|tar)\z)");
    static const QRegularExpression modelWord = inAnyCase(
        R"(model|ckpt|checkpoint|snapshot|weight|optimi[sz]er|(^|[^a-z])(best|last|latest|final|epoch)([^a-z]|\z))");
    static const QRegularExpression dataWord = inAnyCase(
        R"((^|[^a-z])(train(ing)?|val(id)?|test|data(set)?|feat(ure)?s?|embeddings?|cache|tokens)([^a-z]|\z))");

    static const QRegularExpression dataEnding = inAnyCase(
        R"(\.([ct]sv|jsonl?|txt|xml|parquet|arrow|feather|tfrecords?|rec|idx|l?mdb|db|sqlite3?|tar|t?gz|bz2|xz|zst|7z)"
        R"(|jpe?g|png|webp|tiff?|bmp|dcm|nii|wav|flac|mp[34]|ogg|avi|mkv|webm|pdf|nc|grib2?|fits|fast[aq]|ply)\z)");

    const bool isUsual = name.contains(mostlyModels);
    if (name.contains(onlyModels) || ((isUsual || name.contains(alsoModels)) && name.contains(modelWord)))
        return Likelihood::Surely;
    if (role == FolderRole::Data || name.contains(dataWord))
        return Likelihood::No;
    if (isUsual)
        return Likelihood::Probably;
    return name.contains(dataEnding) ? Likelihood::No : Likelihood::Possibly;
}

Likelihood isModelFile(const QString& name, FolderRole role, qint64 size)
{
    const Likelihood byName = isModelFile(name, role);
    return byName == Likelihood::Possibly && (size < MiB || size > GiB) ? Likelihood::No : byName;
}

bool isEventFile(const QString& name)
{
    return name.contains(".tfevents.");
}

bool isLeftover(const QString& name, bool isFolder, FolderRole role)
{
    static const QRegularExpression folders(
        R"(^(wandb|mlruns|mlartifacts|\.(aim|neptune|ipynb_checkpoints|tox|nox|(mypy|pytest|ruff)_cache))\z)");
    static const QRegularExpression logs(R"(\.log(\.\d+)?\z|^(nohup\.out|slurm-[\d_]+\.(out|err)|mlflow\.db)\z)");
    static const QRegularExpression savedObject(R"(\.(zip|pkl|h5|npz|joblib|msgpack)\z)");
    if (isFolder)
        return name.contains(folders);
    if (role == FolderRole::Data)
        return false;
    // Lightning keeps its checkpoints, and the settings that load them, among its logs.
    if (role == FolderRole::Logs)
        return !isSourceName(name) && !name.startsWith('.') && !name.contains("config")
               && isModelFile(name, role) < Likelihood::Probably && !name.contains(savedObject);
    return isEventFile(name) || name.contains(logs);
}

bool isPrivateKey(const QString& name)
{
    static const QRegularExpression key(R"(^(id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|\.ssh|\.gnupg|.+\.(p12|pfx|jks))\z)");
    return name.contains(key);
}

bool mayHoldSecrets(const QString& name)
{
    static const QRegularExpression secret =
        inAnyCase(R"(^\.(env(rc|\..+)?|netrc|pypirc|aws|kube|kaggle)\z|\.(env|pem|key)\z|^kaggle\.json\z)"
                  R"(|(^|[-_.])(secrets?|credentials?|token|(api[-_]?)?keys?|service[-_]account)(\.[\w.]+)?\z)");
    static const QRegularExpression example = inAnyCase(R"([-_.](example|sample|template|dist|pub)(\.|\z))");
    return name.contains(secret) && !isCodeName(name) && !name.contains(example);
}

bool isSecretFile(const QString& path)
{
    const QStringList names = path.split('/');
    const auto isHiddenSecret = [](const QString& name) {
        return name.startsWith('.') && name != ".env" && mayHoldSecrets(name);
    };
    return mayHoldSecrets(names.last()) || std::ranges::any_of(names, isPrivateKey)
           || std::ranges::any_of(names, isHiddenSecret);
}

} // namespace ty
