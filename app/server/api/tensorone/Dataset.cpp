#include "app/server/api/tensorone/Dataset.h"

#include "app/server/api/tensorone/TensorOne.h"
#include "app/server/api/translation/Translation.h"
#include "app/server/storage/NoteStore.h"

#include <QUrl>

namespace ty::server::tensorone {
namespace {

/// Empty for a format that says nothing about the files.
QString readFormat(const Field& in)
{
    const QString format = in.choice({"json", "csv", "parquet", "hdf5", "custom"});
    return format == "custom" ? QString() : format;
}

std::optional<double> readSplit(const Field& in)
{
    const std::optional<double> train = in["train"].number(0, 1);
    const std::optional<double> validation = in["validation"].number(0, 1);
    if (in["test"].number(0, 1) > 0)
        in["test"].unsupported(Tr::tr("Data is split in two."));
    if (train && validation && std::abs(*train + *validation - 1) > 1e-6)
        in.refuse(Tr::tr("train and validation must add up to 1."));
    if (train == 0 || validation == 1)
        in.refuse(Tr::tr("Nothing would be left to train on."));
    return validation || !train ? validation : std::round((1 - *train) * 1e9) / 1e9;
}

DataSource readLocation(const Field& in)
{
    DataSource source;
    const QString text = in.text().trimmed();
    source.setLocation(text.startsWith("file:///") && !text.endsWith(".git") ? QUrl(text).toLocalFile() : text);
    if (in.isGiven() && !source.isRemote() && !isAbsolute(source.path))
        in.refuse(Tr::tr("Give a URL, or a full path on the server."));
    return source;
}

Answer createDataset(RouteCall& call)
{
    const QString project = TRY(call.project());
    Body body(call.body());
    const QString name = body["name"].required().text();
    DataSource source = readLocation(body["dataUrl"].required());
    source.format = readFormat(body["format"]);
    const std::optional<double> share = readSplit(body["splitRatio"]);
    LibraryItem wanted{.kind = LibraryKind::Data,
                       .description = body["description"].text(),
                       .spec = {.data = QList{source}},
                       .project = project};
    TRY(body.check());
    wanted.rename(freeItemName(call.library(), LibraryKind::Data, name, project));
    const Result<LibraryItem> item = call.libraries.save(call.member, wanted);
    if (!item)
        return renamed(item.error(), {{"(url|path)", "dataUrl"}});
    if (share)
        NoteStore(call.database).set(item->id, topic, {{"validation", *share}});
    return jsonReply(
        {{"datasetId", item->id}, {"name", item->name}, {"status", "ready"}, {"createdAt", orNull(item->createdAt)}},
        201);
}

} // namespace

Result<Dataset> readDataset(const Field& in, const RouteCall& call, const QString& project)
{
    Dataset dataset{.validationShare = readSplit(in["splitRatio"])};
    in["preprocessing"].unsupported();
    if (in["datasetId"].isGiven() == in["datasetUrl"].isGiven())
        in.refuse(Tr::tr("Give either datasetId or datasetUrl."));
    if (const QString id = in["datasetId"].text(); !id.isEmpty()) {
        const Result<LibraryItem> item = call.library().identified(LibraryKind::Data, id, project);
        if (!item)
            return item.error().orAt(in["datasetId"].path());
        dataset.source.name = item->name;
        dataset.source.format = item->spec.dataSources().value(0).format;
        if (const QJsonObject note = NoteStore(call.database).find(item->id, topic);
            !dataset.validationShare && !note.isEmpty())
            dataset.validationShare = note["validation"].toDouble();
    } else {
        dataset.source = readLocation(in["datasetUrl"]);
        dataset.source.name = "dataset";
    }
    dataset.source.input = "dataset";
    if (in["format"].isGiven())
        dataset.source.format = readFormat(in["format"]);
    return dataset;
}

Route datasetRoute()
{
    return {"POST", "/datasets", Needs::Member, {}, createDataset};
}

} // namespace ty::server::tensorone
