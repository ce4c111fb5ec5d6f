#include "models/domain/spec/SpecParts.h"

#include <QDir>
#include <QRegularExpression>

namespace ty {
namespace {

Resources& resourcesOf(Compute& compute)
{
    return compute.resources ? *compute.resources : compute.resources.emplace();
}

std::optional<double> readPrice(const FieldReader& in)
{
    const std::optional<double> price = in.parsed(parseNumber);
    if (price && *price < 0)
        in.refuse(Tr::tr("A price cannot be negative."));
    return price;
}

template <class T>
Key<T> locationsKey(Locations T::* member)
{
    const auto read = [](const FieldReader& in) {
        Locations locations;
        if (!in.expectMap("hpc: /scratch/me/data"))
            return locations;
        for (const FieldReader& entry : in.children()) {
            if (!entry.node().isNull() && (!entry.text().isEmpty() || entry.node().key == localCluster))
                locations.insert(entry.node().key, entry.text());
        }
        return locations;
    };
    return memberKey("locations", member, read, [](const Locations& locations) {
        DocumentNode map = DocumentNode::map();
        for (const auto& [cluster, path] : locations.asKeyValueRange())
            map.add(cluster, DocumentNode::of(path));
        return map;
    });
}

/// The last part of a path or a URL, without an archive's ending.
QString nameFromLocation(const DataSource& source)
{
    static const QRegularExpression ending(R"((\.tar)?\.(git|zip|tar|tgz|gz|bz2|xz|zst)$)");
    if (!source.isRemote())
        return QDir::cleanPath(source.path).section('/', -1);
    return source.url.section('?', 0, 0).section('/', -1, -1, QString::SectionSkipEmpty).remove(ending);
}

const QList<Key<Output>>& outputKeys()
{
    static const QList<Key<Output>> keys{
        wordKey("name", &Output::name), textKey("description", &Output::description),
        textKey("from", &Output::from), optionalKey("to", &Output::to, readDataSource, writeDataSource),
        textKey("at", &Output::at),     durationKey("every", &Output::every)};
    return keys;
}

/// A map that holds nothing but the name is written as the name.
DocumentNode shortened(const DocumentNode& map)
{
    return map.children.size() == 1 && map.children[0].key == "name" ? DocumentNode::of(map.children[0].text) : map;
}

} // namespace

const QList<Key<Environment>>& environmentKeys()
{
    static const QList<Key<Environment>> keys{
        textKey("name", &Environment::name),
        choiceKey("kind", &Environment::kind),
        textKey("path", &Environment::path),
        wordKey("image", &Environment::image),
        choiceKey("pullPolicy", &Environment::pullPolicy),
        wordKey("credential", &Environment::credential),
        choiceKey("runtime", &Environment::runtime),
        locationsKey(&Environment::locations),
        textKey("recipe", &Environment::recipe),
        listKey("pip", &Environment::pip, std::mem_fn(&FieldReader::text), DocumentNode::of)};
    return keys;
}

Environment readEnvironment(const FieldReader& in)
{
    Environment environment;
    if (in.node().isScalar()) {
        if (isRecipeFile(in.text()))
            return {.kind = EnvironmentKind::Recipe, .recipe = in.text()};
        environment.name = in.text();
        if (environment.name.contains('/'))
            in.refuse(Tr::tr("Give a folder as {kind: venv, path: ./env}, and an image as {image: NAME}."));
        return environment;
    }
    if (!in.expectMap("kind: venv"))
        return environment;
    const QStringList given = readKeys(in, environmentKeys(), environment);
    if (!given.contains("kind") && given.contains("image"))
        environment.kind = EnvironmentKind::Container;
    else if (!given.contains("kind") && given.contains("recipe"))
        environment.kind = EnvironmentKind::Recipe;
    else if (!given.contains("kind") && given == QStringList{"pip"})
        environment.kind = EnvironmentKind::Host;
    else if (!given.contains("kind") && (!given.contains("name") || given.size() != (given.contains("pip") ? 2 : 1)))
        in.refuse(Tr::tr("Say which kind it is: host, venv, conda, container or recipe."));
    if (environment.path.isEmpty() && !environment.locations.isEmpty()
        && (environment.kind == EnvironmentKind::Venv || environment.kind == EnvironmentKind::Conda))
        environment.path = environment.locations.first(); // It is only on a cluster.
    return environment;
}

DocumentNode writeEnvironment(const Environment& environment)
{
    return shortened(writeKeys(environmentKeys(), environment));
}

const QList<Key<Compute>>& computeKeys()
{
    static const QList<Key<Compute>> keys{
        textKey("name", &Compute::name),
        {"cpus",
         [](const FieldReader& in, Compute& c) { resourcesOf(c).milliCpus = in.parsed(parseMilliCpus).value_or(1000); },
         [](const Compute& c) { return c.resources ? DocumentNode::number(c.resources->cpus()) : DocumentNode(); }},
        {"memory", [](const FieldReader& in, Compute& c) { resourcesOf(c).memory = in.parsed(parseSize).value_or(0); },
         [](const Compute& c) {
             return c.resources && c.resources->memory > 0 ? DocumentNode::of(exactSize(c.resources->memory))
                                                           : DocumentNode();
         }},
        {"gpus", [](const FieldReader& in, Compute& c) { resourcesOf(c).gpus = in.parsed(parseCount).value_or(0); },
         [](const Compute& c) { return c.resources ? DocumentNode::number(c.resources->gpus) : DocumentNode(); }},
        wordKey("gpuType", &Compute::gpuType),
        sizeKey("sharedMemory", &Compute::sharedMemory),
        sizeKey("storage", &Compute::storage),
        wordsKey("nodeNames", &Compute::nodeNames),
        optionalKey("pricePerHour", &Compute::pricePerHour, readPrice, DocumentNode::number),
        optionalKey("storagePrice", &Compute::storagePrice, readPrice, DocumentNode::number)};
    return keys;
}

Compute readCompute(const FieldReader& in)
{
    Compute compute;
    if (in.node().isScalar()) {
        compute.name = in.text();
    } else if (in.expectMap("cpus: 2")) {
        readKeys(in, computeKeys(), compute);
        if (compute.name.isEmpty() || !compute.gpuType.isEmpty())
            resourcesOf(compute);
    }
    return compute;
}

DocumentNode writeCompute(const Compute& compute)
{
    return shortened(writeKeys(computeKeys(), compute));
}

const QList<Key<DataSource>>& dataSourceKeys()
{
    static const QList<Key<DataSource>> keys{
        textKey("name", &DataSource::name),
        {"kind", [](const FieldReader& in, DataSource& s) { s.kind = in.choice<DataKind>().value_or(DataKind::Path); },
         [](const DataSource& s) {
             return s.isReference() && !s.isRemote() ? DocumentNode() : DocumentNode::of(keyOf(s.kind));
         }},
        textKey("path", &DataSource::path),
        wordKey("url", &DataSource::url),
        memberKey(
            "checksum", &DataSource::checksum,
            [](const FieldReader& in) { return in.parsed(parseChecksum).value_or(QString()); }, DocumentNode::of),
        switchKey("unpack", &DataSource::unpack),
        sizeKey("unpackLimit", &DataSource::unpackLimit),
        wordKey("ref", &DataSource::ref),
        wordKey("endpoint", &DataSource::endpoint),
        wordKey("region", &DataSource::region),
        wordKey("credential", &DataSource::credential),
        memberKey(
            "format", &DataSource::format, [](const FieldReader& in) { return normalFormat(in.text()); },
            DocumentNode::of),
        textKey("mountAt", &DataSource::mountAt),
        switchKey("copy", &DataSource::copy),
        wordKey("input", &DataSource::input),
        locationsKey(&DataSource::locations)};
    return keys;
}

DataSource readDataSource(const FieldReader& in)
{
    DataSource source;
    if (in.node().isScalar() && (in.text().contains('/') || in.text() == "." || in.text() == "~")) {
        source.setLocation(in.text());
    } else if (in.node().isScalar()) {
        source.name = in.text();
    } else if (in.expectMap("path: ./images")) {
        const bool hasKind = readKeys(in, dataSourceKeys(), source).contains("kind");
        if (source.path.isEmpty() && source.url.isEmpty() && !source.locations.isEmpty())
            source.path = source.locations.first(); // It is only on a cluster.
        if (!source.path.isEmpty() && !source.url.isEmpty())
            in.refuse(Tr::tr("Give a path or a url, not both."));
        else if (!hasKind)
            source.setLocation(source.path + source.url);
        else if (source.isRemote() && !source.path.isEmpty())
            source.url = std::exchange(source.path, {});
        else if (!source.isRemote() && !source.url.isEmpty())
            in.refuse(Tr::tr("A source of the kind “path” takes a path, not a url."));
        if (!hasKind && source.kind == DataKind::Http && !source.ref.isEmpty())
            source.kind = DataKind::Git;
    }
    if (source.name.isEmpty())
        source.name = nameFromLocation(source);
    return source;
}

DocumentNode writeDataSource(const DataSource& source)
{
    return shortened(writeKeys(dataSourceKeys(), source));
}

Output readOutput(const FieldReader& in)
{
    return readMap(in, outputKeys(), "name: model, to: results");
}

DocumentNode writeOutput(const Output& output)
{
    return writeKeys(outputKeys(), output);
}

} // namespace ty
