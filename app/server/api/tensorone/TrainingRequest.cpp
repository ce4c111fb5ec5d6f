#include "app/server/api/tensorone/TrainingRequest.h"

#include "app/server/api/tensorone/Dataset.h"
#include "app/server/api/tensorone/Infrastructure.h"
#include "app/server/api/translation/Translation.h"

#include <QRegularExpression>

namespace ty::server::tensorone {
namespace {

constexpr QLatin1String languageTemplate("llm-finetuning");
constexpr QLatin1String imageTemplate("image-classification");
constexpr QLatin1String detectorTemplate("object-detection");
constexpr QLatin1String ownCodeTemplate("custom-pytorch");
constexpr qsizetype mostHyperparameters = 500;

/// `learning-rate` for `learningRate`.
QString optionFor(QString key)
{
    static const QRegularExpression hump("(?<=[a-z0-9])(?=[A-Z])");
    return key.replace(hump, "-").toLower();
}

/// Empty if it names an image.
QString repositoryIn(const QString& code)
{
    static const QRegularExpression withoutScheme(R"(^(github\.com|gitlab\.com|bitbucket\.org)/|\.git/?(#.*)?$)");
    if (code.startsWith("docker://"))
        return {};
    if (isUrl(code))
        return code;
    if (isAbsolute(code))
        return "file://" + code;
    if (code.contains(withoutScheme))
        return "https://" + code;
    return QString();
}

class TrainingReader {
public:
    TrainingReader(const RouteCall& call, const QString& project, Dispatcher& dispatcher)
        : m_call(call), m_dispatcher(dispatcher), m_body(call.body()), m_spec{.project = project}
    {
    }

    Result<TrainingRequest> read()
    {
        m_spec.name = m_body["name"].required().text().trimmed();
        m_spec.description = m_body["description"].text();
        m_body["gpuType"].unsupported(Tr::tr("Ask for GPUs under infrastructure."));
        if (m_body["maxWorkers"].whole(1) > 1)
            m_body["maxWorkers"].unsupported(Tr::tr("Ask for GPUs under infrastructure."));
        if (m_body["priority"].choice({"normal", "high"}) == "high")
            m_spec.urgent = true;
        readModel();
        readConfig(m_body["config"]);
        readHyperparameters(m_body["hyperparameters"]);
        readData(m_spec.templateName == ownCodeTemplate ? m_body["datasetConfig"] : m_body["datasetConfig"].required());
        readCheckpointing(m_body["checkpointing"]);
        readMonitoring(m_body["monitoring"]);
        const Infrastructure infrastructure = Infrastructure::read(m_body["infrastructure"]);
        TRY(m_body.check());
        if (m_refusal)
            return *m_refusal;
        TRY(m_body.checkAllWasRead());

        const Infrastructure::Placed placed =
            TRY(infrastructure.place(m_call, m_spec.project, isBuiltIn(), m_dispatcher));
        for (const char* key : {"framework", "modelConfig", "datasetConfig", "template", "config", "monitoring"})
            m_configuration.insert(key, m_body[key].json());
        if (!infrastructure.gpuType.isEmpty())
            m_configuration["infrastructure"] = QJsonObject{{"gpuType", infrastructure.gpuType}};
        m_notices << placed.notice;
        m_notices.removeAll(QString());
        return TrainingRequest{overlay(m_spec, placed.spec), m_configuration, m_notices};
    }

private:
    bool isBuiltIn() const
    {
        return m_spec.templateName == languageTemplate || m_spec.templateName == imageTemplate
               || m_spec.templateName == detectorTemplate;
    }

    /// For a request that is well formed, and cannot be run.
    void decline(const Field& field, const QString& message)
    {
        m_refusal = m_refusal.value_or(Error::at({{field.path(), message}}));
    }

    /// A template stands for the framework and the model type, so with one they may be left out.
    void readModel()
    {
        m_spec.templateName = m_body["template"].choice({languageTemplate, imageTemplate, ownCodeTemplate});
        const auto needed = [this](const Field& field) {
            return m_body["template"].isGiven() ? field : field.required();
        };
        const std::optional<Framework> framework =
            fromKey<Framework>(needed(m_body["framework"]).choice({"pytorch", "tensorflow", "huggingface", "custom"}));
        const Field model = needed(m_body["modelConfig"]);
        const QString type =
            needed(model["modelType"]).choice({"language_model", "image_classifier", "object_detector", "custom"});
        QString own;
        if (type == "language_model")
            own = languageTemplate;
        else if (type == "image_classifier")
            own = imageTemplate;
        else if (type == "object_detector")
            own = detectorTemplate;
        m_spec.baseModel = model["baseModel"].text().trimmed();
        const QString code = model["customCode"].text().trimmed();

        if (code.isEmpty() && m_spec.templateName.isEmpty()) {
            m_spec.templateName = own;
            if (own.isEmpty())
                decline(model["modelType"], Tr::tr("There is no built-in template for %1. Give customCode, or one of "
                                                   "language_model, image_classifier and object_detector.")
                                                .arg(inQuotes(type)));
        }
        if (!isBuiltIn()) {
            m_spec.framework = framework;
            readOwnCode(code);
        } else if (!code.isEmpty()) {
            decline(model["customCode"],
                    Tr::tr("The template %1 runs its own code. Leave out one of the two.").arg(m_spec.templateName));
        } else if (!type.isEmpty() && type != "custom" && own != m_spec.templateName) {
            decline(model["modelType"], Tr::tr("The template %1 does not train this type.").arg(m_spec.templateName));
        } else if (framework == Framework::TensorFlow) {
            decline(m_body["framework"],
                    Tr::tr("The built-in template %1 trains with PyTorch. For TensorFlow, give customCode.")
                        .arg(m_spec.templateName));
        }
    }

    void readOwnCode(const QString& code)
    {
        const Field config = m_body["config"];
        m_spec.code = repositoryIn(code);
        QString image = config["dockerImage"].text().trimmed();
        if (m_spec.code.isEmpty() && !code.isEmpty() && !image.isEmpty() && image != code)
            decline(config["dockerImage"], Tr::tr("customCode names an image too. Give only one."));
        image = (image.isEmpty() && m_spec.code.isEmpty() ? code : image).section("docker://", -1);
        if (m_spec.templateName == ownCodeTemplate && m_spec.code.isEmpty() && image.isEmpty())
            config["dockerImage"].required();
        if (!image.isEmpty()) {
            m_spec.environment = Environment{.kind = EnvironmentKind::Container, .image = image};
        } else if (m_spec.templateName.isEmpty()) {
            const QMap<Framework, QStringList> packages{{Framework::PyTorch, {"torch"}},
                                                        {Framework::TensorFlow, {"tensorflow"}},
                                                        {Framework::HuggingFace, {"transformers"}}};
            const QStringList needed = packages.value(m_spec.framework.value_or(Framework::Custom));
            m_spec.environment = m_call.library().environmentFor(m_spec.project, needed, localCluster);
        }

        const QString entry = config["entrypoint"].text().trimmed();
        if (entry.isEmpty() && m_spec.code.isEmpty())
            m_spec.command.arguments = QStringList(imageCommand);
        else if (entry.isEmpty() || entry.contains(QRegularExpression(R"(^\S+\.(py|sh)$)")))
            m_spec.startupFile = entry.isEmpty() ? "train.py" : entry;
        else
            m_spec.command = takingParametersAtItsEnd(
                entry.contains(QRegularExpression(R"(^\S+\.py\s)")) ? "python3 " + entry : entry);
    }

    void pass(const Field& field)
    {
        if (field.isGiven())
            m_spec.parameters << Parameter{optionFor(field.path().section('.', -1)), {field.scalar()}};
    }

    void readConfig(const Field& in)
    {
        QStringList usable{"dockerImage", "entrypoint"};
        if (m_spec.templateName == languageTemplate)
            usable = QStringList{"taskType", "datasetFormat", "maxLength"};
        else if (m_spec.templateName == imageTemplate)
            usable = QStringList{"numClasses", "imageSize", "pretrained"};
        else if (m_spec.templateName == detectorTemplate)
            usable = QStringList{"imageSize"};
        for (const char* key : {"taskType", "datasetFormat", "numClasses", "imageSize", "dockerImage", "entrypoint",
                                "strategy", "parameters", "training", "optimization", "architecture", "maxLength",
                                "pretrained", "loraConfig", "environment", "requirements"}) {
            if (!usable.contains(key))
                in[key].unsupported(Tr::tr("Here config takes baseModel, %1.").arg(usable.join(", ")));
        }
        if (const QString model = in["baseModel"].text().trimmed(); !model.isEmpty()) {
            if (!m_spec.baseModel.isEmpty() && m_spec.baseModel != model)
                decline(in["baseModel"], Tr::tr("modelConfig names another base model."));
            m_spec.baseModel = model;
        }
        std::ignore = std::tuple(in["taskType"].text(), in["numClasses"].whole(1), in["imageSize"].whole(1));
        for (const char* key : {"taskType", "numClasses", "imageSize", "maxLength", "pretrained"})
            pass(in[key]);
    }

    /// One that the vendor does not list is passed on too, so that the template or the script can judge it.
    void readHyperparameters(const Field& in)
    {
        const bool isDetector = m_spec.templateName == detectorTemplate; // It diverges at the vendor's usual rate.
        QJsonObject values{{"learningRate", in["learningRate"].number(0, 1e6).value_or(isDetector ? 0.0001 : 0.001)},
                           {"batchSize", in["batchSize"].whole(1).value_or(isDetector ? 8 : 32)},
                           {"epochs", in["epochs"].whole(1).value_or(10)},
                           {"optimizer", in["optimizer"].isGiven()
                                             ? in["optimizer"].choice({"adam", "sgd", "adamw", "rmsprop"})
                                             : "adam"}};
        if (in["scheduler"].isGiven())
            values["scheduler"] = in["scheduler"].choice({"cosine", "linear", "exponential"});
        const QStringList listed{"learningRate", "batchSize", "epochs", "optimizer", "scheduler"};
        for (const QString& key : listed) {
            if (values.contains(key))
                m_spec.parameters << Parameter{optionFor(key), {values[key].toVariant().toString()}};
        }
        QStringList seen;
        for (const Field& entry : in.entries().mid(0, mostHyperparameters + 1)) {
            const auto isThis = [&entry](const QString& key) { return sameKey(key, entry.key()); };
            if (entry.key().isEmpty() || std::ranges::any_of(seen, isThis) || seen.size() == mostHyperparameters)
                entry.refuse(
                    Tr::tr("Each needs a name of its own, and there may be %1 at most.").arg(mostHyperparameters));
            seen << entry.key();
            if (std::ranges::any_of(listed, isThis) || !entry.isGiven())
                continue;
            m_spec.parameters << Parameter{optionFor(entry.key()), {entry.scalar()}};
            values[entry.key()] = entry.json();
        }
        m_configuration["hyperparameters"] = values;
    }

    /// A user's own script gets a variable, since an unknown parameter would make it fail.
    void tell(const QString& option, const QString& value)
    {
        if (isBuiltIn())
            m_spec.parameters << Parameter{option, {value}};
        else
            m_spec.env << Variable{"TRAINYARD_" + option.toUpper().replace('-', '_'), value};
    }

    void readData(const Field& in)
    {
        if (!in.isGiven())
            return;
        Result<Dataset> dataset = readDataset(in, m_call, m_spec.project);
        if (!dataset) {
            m_refusal = m_refusal.value_or(dataset.error());
            return;
        }
        if (QStringList{"json", "csv", "parquet", "hdf5"}.contains(dataset->source.format)
            && m_spec.templateName != detectorTemplate)
            tell("data-format", dataset->source.format);
        if (const QString format = m_body["config"]["datasetFormat"].text(); !format.isEmpty())
            dataset->source.format = normalFormat(format);
        m_spec.data = QList{dataset->source};
        if (dataset->validationShare || !m_body["hyperparameters"]["validationSplit"].isGiven())
            tell("validation-split", QString::number(dataset->validationShare.value_or(0.2), 'g', 10));
    }

    void readCheckpointing(const Field& in)
    {
        in["resumeFrom"].unsupported();
        m_spec.checkpoints =
            CheckpointPolicy{in["enabled"].flag().value_or(true),
                             fromKey<CheckpointFrequency>(in["frequency"].choice(allKeys<CheckpointFrequency>()))
                                 .value_or(CheckpointFrequency::Epoch),
                             in["maxCheckpoints"].whole(1).value_or(5)};
    }

    void readMonitoring(const Field& in)
    {
        for (const Field& metric : in["metrics"].items())
            m_spec.firstCurves << metric.required().text();
        if (const std::optional<int> steps = in["logFrequency"].whole(1))
            tell("log-frequency", QString::number(*steps));
        QList<Webhook> webhooks;
        for (const Field& field : in["webhooks"].items()) {
            Webhook& webhook = webhooks.emplace_back(Webhook{field["url"].required().text().trimmed()});
            for (const char* key : {"secret", "headers"})
                field[key].unsupported(Tr::tr("A message is signed with your webhook key."));
            for (const Field& event : field["events"].items())
                webhook.events
                    << fromKey<WebhookEvent>(event.required().choice(allKeys<WebhookEvent>())).value_or(WebhookEvent{});
        }
        if (!webhooks.isEmpty())
            m_spec.webhooks = webhooks;
    }

    const RouteCall& m_call;
    Dispatcher& m_dispatcher;
    Body m_body;
    JobSpec m_spec;
    QJsonObject m_configuration;
    QStringList m_notices;
    std::optional<Error> m_refusal;
};

} // namespace

Result<TrainingRequest> TrainingRequest::read(const RouteCall& call, const QString& project, Dispatcher& dispatcher)
{
    return TrainingReader(call, project, dispatcher).read();
}

Error TrainingRequest::inItsWords(const Error& error) const
{
    const QJsonValue config = configuration["config"];
    FieldNames names{{"parameters.validation-split", "datasetConfig.splitRatio"},
                     {"parameters.task-type", "config.taskType"},
                     {"parameters.max-length", "config.maxLength"},
                     {"parameters.pretrained", "config.pretrained"},
                     {"parameters.num-classes", "config.numClasses"},
                     {"parameters.image-size", "config.imageSize"}};
    for (const QString& key : configuration["hyperparameters"].toObject().keys())
        names.emplaceFront(QRegularExpression::escape("parameters." + optionFor(key)) + '$', "hyperparameters." + key);
    return renamed(
        error,
        names << FieldNames{
            {"code", "modelConfig.customCode"},
            {"environment.*", config["dockerImage"].isString() ? "config.dockerImage" : "modelConfig.customCode"},
            {"(command|startupFile)", "config.entrypoint"},
            {"baseModel", config["baseModel"].isString() ? "config.baseModel" : "modelConfig.baseModel"},
            {R"(data\[0\]\.format)", config["datasetFormat"].isString() ? "config.datasetFormat" : "datasetConfig"},
            {"data.*",
             spec.dataSources().value(0).isReference() ? "datasetConfig.datasetId" : "datasetConfig.datasetUrl"},
            {"(compute.gpus|deployment.*)", "infrastructure.gpuCount"},
            {"compute", "infrastructure"},
            {"urgent", "priority"},
            {"webhooks", "monitoring.webhooks"}});
}

} // namespace ty::server::tensorone
