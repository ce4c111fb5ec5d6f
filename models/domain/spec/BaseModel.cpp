#include "models/domain/spec/BaseModel.h"

#include "models/core/Text.h"

#include <QRegularExpression>

#include <cmath>

namespace ty {
namespace {

struct KnownModel {
    const char* shortName;
    const char* hubName;
    double parameters = 0; ///< Of a language model.
    double vocabulary = 0;
};

constexpr auto knownModels = std::to_array<KnownModel>({
    {"llama-2-7b", "meta-llama/Llama-2-7b-hf", 6.74e9, 32'000},
    {"llama-2-13b", "meta-llama/Llama-2-13b-hf", 13.0e9, 32'000},
    {"llama-2-70b", "meta-llama/Llama-2-70b-hf", 69.0e9, 32'000},
    {"llama-3-8b", "meta-llama/Meta-Llama-3-8B", 8.03e9, 128'256},
    {"mistral-7b", "mistralai/Mistral-7B-v0.1", 7.24e9, 32'000},
    {"smollm2-135m", "HuggingFaceTB/SmolLM2-135M", 135e6, 49'152},
    {"gpt2", "openai-community/gpt2", 124e6, 50'257},
    {"distilgpt2", "distilbert/distilgpt2", 82e6, 50'257},
    {"bert-base", "google-bert/bert-base-uncased", 110e6, 30'522},
    {"bert-large", "google-bert/bert-large-uncased", 336e6, 30'522},
    {"distilbert", "distilbert/distilbert-base-uncased", 67e6, 30'522},
    {"roberta-base", "FacebookAI/roberta-base", 125e6, 50'265},
    {"vit-base", "google/vit-base-patch16-224"},
    {"detr", "facebook/detr-resnet-50"},
    {"detr-resnet-50", "facebook/detr-resnet-50"},
});

QString bareModelName(const QString& name)
{
    static const QRegularExpression separators("[-_ ]");
    return name.toLower().remove(separators);
}

/// An unknown model is taken to have the large vocabulary of the newer ones.
std::optional<KnownModel> languageModelNamed(const QString& name)
{
    static const QRegularExpression size(R"((?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d]))");
    for (const KnownModel& model : knownModels) {
        if (name == model.hubName && model.parameters > 0)
            return model;
    }
    const QRegularExpressionMatch match = size.match(name.section('/', -1).toLower());
    if (!match.hasMatch())
        return std::nullopt;
    return KnownModel{"", "", match.captured(1).toDouble() * (match.captured(2) == "b" ? 1e9 : 1e6), 128'256};
}

QString settingOf(const JobSpec& spec, const char* name, const char* byDefault)
{
    const auto found = std::ranges::find(spec.parameters, name, &Parameter::name);
    return found == spec.parameters.end() ? QString(byDefault) : found->values.value(0, byDefault);
}

/// The largest of the job's type, from the machines or else from the type's name, as in `a100-40gb`. 0 if unknown.
qint64 gpuMemoryFor(const JobSpec& spec, const QList<Machine>& machines)
{
    static const QRegularExpression inName(R"((\d+)gb)", QRegularExpression::CaseInsensitiveOption);
    qint64 largest = 0;
    for (const Machine& machine : machines) {
        for (const Gpu& gpu : machine.gpus) {
            if (gpu.isOfType(spec.gpuType()))
                largest = std::max(largest, gpu.memory.value_or(inName.match(gpu.name).captured(1).toInt() * GiB));
        }
    }
    return largest > 0 ? largest : inName.match(spec.gpuType()).captured(1).toInt() * GiB;
}

} // namespace

QString hubNameOf(const QString& model)
{
    const auto known = std::ranges::find(knownModels, bareModelName(model),
                                         [](const KnownModel& one) { return bareModelName(one.shortName); });
    return known == knownModels.end() ? model : known->hubName;
}

bool isGatedModel(const QString& hubName)
{
    static const QRegularExpression gated("^(meta-llama/|google/[a-z]*gemma|facebook/dinov3)",
                                          QRegularExpression::CaseInsensitiveOption);
    return hubName.contains(gated);
}

std::optional<qint64> fineTuningMemory(const JobSpec& spec)
{
    const std::optional<KnownModel> model = languageModelNamed(spec.baseModel);
    if (spec.code.text() != "builtin:llm-finetuning" || !model)
        return std::nullopt;
    const bool hasGpus = spec.resources().gpus > 0;
    const double ranks = std::max<double>(totalOf(spec.tasks()).gpus, static_cast<double>(spec.tasks().size()));
    const double shards = settingOf(spec, "shard", "true") == "true" ? ranks : 1;
    const QString precision = settingOf(spec, "precision", "auto");
    const double valueBytes = precision == "fp32" || (precision == "auto" && !hasGpus) ? 4 : 2;

    // A transformer has about 12 × layers × width² parameters, and a width of about 128 × layers.
    const double width = std::cbrt(model->parameters * 128 / 12);
    const double layers = std::max(width / 128, 12.0);
    constexpr double trainedBytes = 16; // The value, its gradient and Adam's two moments.
    constexpr double adapterShare = 0.006;
    double weights = model->parameters * trainedBytes;
    if (settingOf(spec, "method", "lora") == "lora")
        weights = model->parameters * (valueBytes + adapterShare * trainedBytes);
    const double gathered = shards > 1 ? 2 * (model->parameters / layers + model->vocabulary * width) * valueBytes : 0;

    const double share = std::ceil(settingOf(spec, "batch-size", "32").toDouble() / ranks);
    const double tokens = std::min(share, settingOf(spec, "micro-batch-size", "4").toDouble())
                          * settingOf(spec, "max-length", "512").toDouble();
    constexpr double valuesInLayer = 24; // For each token and unit of width.
    const QString checkpointing = settingOf(spec, "gradient-checkpointing", "auto");
    const bool recomputes = checkpointing == "on" || (checkpointing == "auto" && hasGpus);
    const double activations =
        tokens * width * valueBytes * (recomputes ? layers + valuesInLayer : layers * valuesInLayer);
    const double scores = tokens * model->vocabulary * (valueBytes + 12);
    return static_cast<qint64>(std::min(weights / shards + gathered + activations + scores, 1e18)) + GiB;
}

std::optional<QString> whyModelCannotFit(const JobSpec& spec, const QList<Machine>& machines)
{
    const qint64 needed = fineTuningMemory(spec).value_or(0);
    const bool hasGpus = spec.resources().gpus > 0;
    qint64 offered = hasGpus ? gpuMemoryFor(spec, machines) : 0;
    for (const Machine& machine : hasGpus ? QList<Machine>() : machines)
        offered = std::max(offered, machine.total.memory);
    if (offered == 0 || needed <= offered)
        return std::nullopt;
    const QString lack = hasGpus ? Tr::tr("This will not fit: it needs about %1 on each GPU, which has %2.")
                                 : Tr::tr("This will not fit: it needs about %1 of memory, and there is %2.");
    QString remedy = Tr::tr("Take more GPUs, a smaller model or fewer examples at a time.");
    if (!hasGpus)
        remedy = Tr::tr("Take a GPU or a smaller model.");
    else if (settingOf(spec, "method", "lora") != "lora")
        remedy = Tr::tr("Take the method lora, or more GPUs.");
    return lack.arg(formatSize(needed), formatSize(offered)) + ' ' + remedy;
}

} // namespace ty
