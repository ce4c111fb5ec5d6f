#include "app/server/api/modelarts/Algorithm.h"

#include "app/server/api/modelarts/ModelArts.h"
#include "app/server/api/modelarts/Program.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/storage/NoteStore.h"

namespace ty::server::modelarts {
namespace {

QJsonArray readRequirements(const Field& in)
{
    QJsonArray requirements;
    for (const Field& one : in.items()) {
        const QString key =
            one["key"].required().choice({"flavor_type", "device_distributed_mode", "host_distributed_mode"});
        std::ignore = one["operator"].choice({"in"});
        QJsonArray values; // The vendor takes `values`, and answers with `value`.
        for (const Field& value : one[one["value"].isGiven() ? "value" : "values"].required().items())
            values << value.required().choice(key == "flavor_type" ? QStringList{"CPU", "GPU", "Ascend"}
                                                                   : QStringList{"multiple", "singular"});
        requirements << QJsonObject{{"key", key}, {"operator", "in"}, {"value", values}, {"values", values}};
    }
    return requirements;
}

void readConfig(const Field& config, const RouteCall& call, Algorithm& algorithm)
{
    const JobSpec program = readProgram(config, call);
    if (!config["command"].isGiven()) {
        config["code_dir"].required();
        config["boot_file"].required();
    }
    JobSpec& spec = algorithm.item.spec;
    std::tie(spec.code, spec.startupFile, spec.command, spec.environment) =
        std::tie(program.code, program.startupFile, program.command, program.environment);
    spec.workdir.clear();
    spec.link.reset();
    spec.parameters.clear();
    spec.outputs.clear();
    algorithm.note["program"] = noteOnProgram(config, spec);

    const bool takesOthers = config["parameters_customization"].flag().value_or(false);
    TemplateForm& form = algorithm.item.form = {.otherParameters = takesOthers, .onlyDeclared = !takesOthers};
    QJsonObject types;
    for (const Field& parameter : config["parameters"].items()) {
        form.parameters << readParameter(parameter);
        types[form.parameters.last().name] = readType(parameter);
    }
    algorithm.note["types"] = types;
    const auto pass = [&](const Field& channel, const Parameter& parameter) {
        if (form.parameter(parameter.name) || std::ranges::count(spec.parameters, parameter.name, &Parameter::name) > 0)
            channel["name"].refuse(Tr::tr("A parameter, an input or an output has this name already."));
        spec.parameters << parameter;
    };
    for (const Field& input : config["inputs"].items()) {
        form.inputs << DeclaredInput{readChannelName(input), input["description"].text()};
        pass(input, inputParameter(form.inputs.last().name));
    }
    for (const Field& output : config["outputs"].items()) {
        spec.outputs.emplace_back(outputNamed(readChannelName(output))).description = output["description"].text();
        pass(output, outputParameter(spec.outputs.last().name));
    }
}

} // namespace

Result<Algorithm> Algorithm::find(const RouteCall& call, const QString& id)
{
    const Result<LibraryItem> item = call.library().identified(LibraryKind::Template, id, call.scope);
    if (!item)
        return Error{ErrorCode::NotFound, Tr::tr("There is no algorithm with the id %1.").arg(inQuotes(id))};
    return Algorithm{*item, NoteStore(call.database).find(item->id, topic)};
}

void Algorithm::read(Body& body, const RouteCall& call)
{
    const bool isNew = item.id.isEmpty();
    const Field metadata = isNew ? body["metadata"].required() : body["metadata"];
    if (const QString name = (isNew ? metadata["name"].required() : metadata["name"]).text();
        !name.isEmpty() && name != item.name) {
        Library others = call.library();
        others.items.removeIf([this](const LibraryItem& other) { return other.id == item.id; });
        item.rename(freeItemName(others, LibraryKind::Template, name, call.scope));
    }
    if (metadata.isGiven())
        item.description = metadata["description"].text();
    if (metadata["workspace_id"].text() != "0")
        metadata["workspace_id"].unsupported(Tr::tr("Use a project in place of a workspace."));
    if (isNew || body["job_config"].isGiven())
        readConfig(body["job_config"].required(), call, *this);
    if (body["resource_requirements"].isGiven())
        note["resource_requirements"] = readRequirements(body["resource_requirements"]);
    body["advanced_config"]["auto_search"].unsupported(Tr::tr("A job file's “sweep” tries several values."));
}

QJsonObject Algorithm::write(const RouteCall& call) const
{
    QJsonArray parameters;
    for (const DeclaredParameter& declared : item.form.parameters)
        parameters << writeParameter(declared, note["types"][declared.name].toString());
    const auto channels = [](const auto& all) {
        QJsonArray array;
        for (const auto& one : all)
            array << QJsonObject{{"name", one.name}, {"description", one.description}};
        return array;
    };
    QJsonObject config = writeProgram(item.spec, note["program"].toObject(), call);
    config["parameters"] = parameters;
    config["parameters_customization"] = item.form.takesOtherParameters();
    config["inputs"] = channels(item.form.inputs);
    config["outputs"] = channels(item.spec.outputs);
    if (note["program"]["code"] == item.spec.code.text() && note.contains("code_tree"))
        config["code_tree"] = note["code_tree"];
    return {{"metadata", QJsonObject{{"id", item.id},
                                     {"name", item.name},
                                     {"description", item.description},
                                     {"workspace_id", "0"},
                                     {"user_name", item.owner},
                                     {"create_time", toEpochMs(item.createdAt.value_or(Time()))}}},
            {"job_config", config},
            {"resource_requirements", note["resource_requirements"].toArray()}};
}

QStringList Algorithm::requirement(const QString& key) const
{
    for (const QVariant& entry : note["resource_requirements"].toArray().toVariantList()) {
        if (const QVariantMap one = entry.toMap(); one["key"] == key)
            return one["value"].toStringList();
    }
    return {};
}

} // namespace ty::server::modelarts
