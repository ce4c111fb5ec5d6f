#include "app/server/api/modelarts/JobRequest.h"

#include "app/server/api/modelarts/Algorithm.h"
#include "app/server/api/modelarts/Catalog.h"
#include "app/server/api/modelarts/Program.h"
#include "app/server/api/translation/Translation.h"
#include "models/core/Limits.h"
#include "models/core/Text.h"

#include <QRegularExpression>

namespace ty::server::modelarts {
namespace {

/// What the vendor's SDK can send to no effect here, and what a request has that repeats a reply.
QStringList describingKeys()
{
    return QString(
               "name description i18n_description remote_constraint valid_type valid_range engine_name engine_version "
               "engine_id install_sys_packages image_repo_id retention log_export_config asset_id "
               "id create_time user_name status flavor_name flavor_detail policy mode period v1_compatible")
        .split(' ');
}

bool isMistypedAnnotation(const QString& key)
{
    return std::ranges::any_of(QStringList{"fault-tolerance/job-retry-num", "tensorboard/enable"},
                               [&key](const QString& known) { return editDistance(key.left(100), known) <= 2; });
}

class RequestReader {
public:
    RequestReader(const RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines)
        : m_call(call), m_dispatcher(dispatcher), m_engines(engines), m_body(call.body())
    {
    }

    Result<JobRequest> read()
    {
        std::ignore = m_body["kind"].choice({"job"});
        for (const char* key : {"tasks", "endpoints", "train_type", "ftjob_config"})
            m_body[key].unsupported();
        readAlgorithm(m_body["algorithm"].required());
        readMetadata(m_body["metadata"].required());
        readSpec(m_body["spec"].required());
        TRY(m_body.check());
        TRY(m_body.checkAllWasRead(describingKeys()));
        return JobRequest{m_spec, m_note};
    }

private:
    void readMetadata(const Field& in)
    {
        m_spec.name = in["name"].required().text().trimmed();
        m_spec.description = in["description"].text();
        if (in["workspace_id"].text() != "0")
            in["workspace_id"].unsupported(Tr::tr("Use a project in place of a workspace."));
        in["training_experiment_reference"].unsupported();
        for (const Field& annotation : in["annotations"].entries()) {
            const QString value = annotation.text();
            const Result<int> count = parseCount(value);
            if (annotation.key() == "fault-tolerance/job-retry-num" && count)
                m_spec.backoffLimit = *count;
            else if (annotation.key() == "fault-tolerance/job-retry-num")
                annotation.refuse(count.error().message);
            else if (annotation.key() == "tensorboard/enable")
                m_spec.tensorboard = value.toLower() == "true";
            else if ((annotation.key() == "job_template" && value != "Template DL")
                     || (QStringList{"jupyter-lab/enable", "fault-tolerance/hang-retry"}.contains(annotation.key())
                         && value.toLower() == "true"))
                annotation.unsupported();
            else if (isMistypedAnnotation(annotation.key()))
                annotation.refuse(Tr::tr("This annotation is not known here, and would have no effect."));
        }
        m_note["annotations"] = in["annotations"].json();
    }

    void readAlgorithm(const Field& in)
    {
        for (const char* key : {"subscription_id", "item_version_id", "autosearch_config_path",
                                "autosearch_framework_path", "policies", "summary"})
            in[key].unsupported();
        if (const QString id = in["id"].text(); !id.isEmpty()) {
            const Result<Algorithm> found = Algorithm::find(m_call, id);
            if (found)
                m_algorithm = *found;
            else
                in["id"].refuse(found.error().message);
        } else if (!in["command"].isGiven() && !in["boot_file"].isGiven()) {
            in[in["code_dir"].isGiven() ? "boot_file" : "id"].refuse(
                Tr::tr("Give an algorithm's id, or code_dir with boot_file, or a command."));
        }
        m_spec = readProgram(in, m_call, m_algorithm.item.spec.code.text());
        m_spec.project = m_call.scope;
        m_spec.templateName = m_algorithm.item.name;
        m_note = {{"id", m_algorithm.item.id},
                  {"program", m_spec.hasEntryPoint() ? noteOnProgram(in, m_spec) : m_algorithm.note.value("program")}};

        readParameters(in["parameters"]);
        // A reply has a list of objects, and may be sent again.
        for (const Field& group :
             in["environments"].isArray() ? in["environments"].items() : QList{in["environments"]}) {
            for (const Field& variable : group.entries())
                m_spec.env << Variable{variable.key(), readValue(variable)};
        }
        readInputs(in["inputs"]);
        readOutputs(in["outputs"]);
    }

    void readParameters(const Field& in)
    {
        QJsonObject types = m_algorithm.note.value("types").toObject();
        for (const Field& parameter : in.items()) {
            const DeclaredParameter own = readParameter(parameter);
            if (const Result<QString> value = own.accept(own.defaultValue); !value && !own.defaultValue.isEmpty())
                parameter["value"].refuse(value.error().message);
            if (own.required && !m_algorithm.item.form.parameter(own.name))
                parameter["value"].required();
            if (!types.contains(own.name))
                types[own.name] = readType(parameter);
            m_spec.parameters << Parameter{own.name, {own.defaultValue}};
            if (own.sensitive)
                m_spec.sensitive << own.name;
        }
        m_note["types"] = types;
    }

    /// An input or an output that the algorithm does not declare reaches the script as a further parameter.
    void passUndeclared(const Field& channel, const Parameter& parameter)
    {
        if (!m_algorithm.item.form.takesOtherParameters())
            channel["name"].refuse(
                Tr::tr("The algorithm does not declare this, and its parameters_customization is false."));
        m_spec.parameters << parameter;
    }

    /// Gives its place in a data source.
    QString readChannel(const Field& in)
    {
        if (in["access_method"].choice({"parameter", "env"}) == "env")
            in["access_method"].unsupported(Tr::tr("The script gets the folder as a parameter."));
        // The vendor's own choice, in a request that repeats one of its replies.
        if (!in["local_dir"].text().contains(QRegularExpression("^/home/ma-user/modelarts/(in|out)puts/")))
            in["local_dir"].unsupported(Tr::tr("The script gets the folder as a parameter."));
        in["prefetch_to_local"].unsupported();
        in["remote"]["dataset"].unsupported(Tr::tr("Give remote.obs.obs_url."));
        const Field url = in["remote"].required()["obs"].required()["obs_url"].required();
        m_urls[in["name"].text()] = url.text();
        return readStoragePath(url, m_call);
    }

    void readInputs(const Field& in)
    {
        QList<DataSource> sources;
        const QList<DeclaredInput>& declared = m_algorithm.item.form.inputs;
        for (const Field& input : in.items()) {
            const QString name = readChannelName(input);
            const FolderInData folder{readChannel(input).mid(dataScheme.size())};
            const Result<DataSource> source = m_call.library().folderAt(folder, m_call.scope);
            sources.emplace_back(source ? *source : DataSource{}).name = name;
            sources.last().mountAt.clear();
            // In the cloud an input is a download, so scripts unpack or edit it in place.
            if (!sources.last().isRemote())
                sources.last().copy = true;
            if (std::ranges::count(declared, name, &DeclaredInput::name) == 0)
                passUndeclared(input, inputParameter(name));
        }
        if (!sources.isEmpty())
            m_spec.data = sources;
    }

    void addExport(Output output, const QString& url)
    {
        const QString path = url.mid(dataScheme.size());
        output.to = DataSource{path.section('/', 0, 0)};
        output.at = path.contains('/') ? path.section('/', 1) : ".";
        m_spec.outputs << output;
    }

    void readOutputs(const Field& in)
    {
        const QList<Output>& declared = m_algorithm.item.spec.outputs;
        for (const Field& field : in.items()) {
            Output output = outputNamed(readChannelName(field));
            if (const auto same = std::ranges::find(declared, output.name, &Output::name); same != declared.end())
                output.from = same->from;
            else
                passUndeclared(field, outputParameter(output.name));
            addExport(output, readChannel(field));
        }
    }

    void readSpec(const Field& in)
    {
        for (const char* key :
             {"volumes", "notification", "custom_metrics", "output_model", "asset_model", "reserved_time"})
            in[key].unsupported();
        const Field logs = in["log_export_path"];
        logs["host_path"].unsupported();
        m_urls[logOutput] = logs["obs_url"].text();
        m_note["urls"] = m_urls;
        if (const QString url = readStoragePath(logs["obs_url"], m_call); !url.isEmpty())
            addExport({.name = logOutput, .from = "logs", .every = std::chrono::seconds(30)}, url + "/{id}");

        if (!in["auto_stop"]["time_unit"].choice({"HOURS"}).isEmpty())
            in["auto_stop"]["duration"].required();
        if (const std::optional<int> hours = in["auto_stop"]["duration"].whole(1, 100'000))
            m_spec.timeLimit = std::chrono::hours(*hours);
        const Field policy = in["schedule_policy"];
        for (const char* key : {"required_affinity", "preferred_affinity"})
            policy[key].unsupported();
        m_spec.preemptible = policy["preemptible"].flag();
        if (policy["priority"].whole(0, 3) > 1)
            m_spec.urgent = true;
        readResource(in["resource"].required());
    }

    void readResource(const Field& in)
    {
        for (const char* key : {"pool_group_id", "main_container_customized_flavor"})
            in[key].unsupported();
        m_spec.cluster = in["pool_id"].text();
        const int nodes = in["node_count"].whole(1, limits::tasks).value_or(1);
        const Library library = m_call.library();
        const Result<LibraryItem> flavor =
            library.identified(LibraryKind::Compute, in["flavor_id"].required().text(), m_call.scope);
        if (!flavor) {
            in["flavor_id"].refuse(Tr::tr("A flavor is a compute resource. %1").arg(flavor.error().message));
            return;
        }
        m_spec.compute = Compute{flavor->name};
        QList<FieldError> foundAgainLater;
        const JobSpec resolved = library.resolve(m_spec, foundAgainLater);
        if (const int most = mostNodes(m_call, resolved, m_dispatcher, m_engines); nodes > std::max(most, 1))
            in["node_count"].refuse(
                Tr::tr("The max_num of the flavor %1 is %2.").arg(inQuotes(flavor->name), QString::number(most)));
        const int gpus = resolved.resources().gpus;
        require(in["flavor_id"], "flavor_type", flavorTypeOf(*resolved.compute));
        if (gpus > 1)
            require(in["flavor_id"], "device_distributed_mode", "multiple");
        if (nodes > 1)
            require(in["node_count"], "host_distributed_mode", "multiple");

        if (nodes == 1)
            m_spec.deployment = resolved.isDistributed() ? std::optional(Deployment{}) : std::nullopt;
        else if (resolved.framework == Framework::TensorFlow)
            m_spec.deployment = Deployment{DeploymentType::PsWorker, nodes, 0};
        else if (resolved.framework == Framework::PaddlePaddle)
            m_spec.deployment = Deployment{DeploymentType::Collective, nodes};
        else
            m_spec.deployment = Deployment{DeploymentType::MasterWorker, nodes - 1};
        m_spec.env =
            overlay({.env = {{"MA_NUM_HOSTS", QString::number(nodes)}, {"MA_NUM_GPUS", QString::number(gpus)}}}, m_spec)
                .env;
    }

    void require(const Field& field, const QString& key, const QString& value) const
    {
        if (const QStringList allowed = m_algorithm.requirement(key); !allowed.isEmpty() && !allowed.contains(value))
            field.refuse(
                Tr::tr("The algorithm's resource_requirements allow only %1 as %2.").arg(allowed.join(", "), key));
    }

    const RouteCall& m_call;
    Dispatcher& m_dispatcher;
    EngineRegistry& m_engines;
    Body m_body;
    Algorithm m_algorithm;
    JobSpec m_spec;
    QJsonObject m_note;
    QJsonObject m_urls; ///< As they were sent, by the name of their input or output.
};

} // namespace

Result<JobRequest> JobRequest::read(const RouteCall& call, Dispatcher& dispatcher, EngineRegistry& engines)
{
    return RequestReader(call, dispatcher, engines).read();
}

Error inRequestsWords(const Error& error)
{
    return renamed(error, {{"(name|description)$", "metadata.\\1"},
                           {"template", "algorithm.id"},
                           {"code", "algorithm.code_dir"},
                           {"startupFile", "algorithm.boot_file"},
                           {"(command|parameters)", "algorithm.\\1"},
                           {"environment.*", "algorithm.engine"},
                           {"env", "algorithm.environments"},
                           {R"(data(\[\d+\])?.*)", "algorithm.inputs\\1"},
                           {"outputs.*", "algorithm.outputs"},
                           {"compute.*", "spec.resource.flavor_id"},
                           {"deployment.*", "spec.resource.node_count"},
                           {"cluster", "spec.resource.pool_id"},
                           {"timeLimit", "spec.auto_stop"},
                           {"urgent", "spec.schedule_policy.priority"},
                           {"backoffLimit", "metadata.annotations"}});
}

} // namespace ty::server::modelarts
