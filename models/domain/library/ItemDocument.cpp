#include "models/domain/library/ItemDocument.h"

#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/SpecParts.h"

#include <QRegularExpression>

namespace ty {
namespace {

using ItemKeys = QList<Key<LibraryItem>>;

const QList<Key<DeclaredParameter>>& parameterKeys()
{
    using P = DeclaredParameter;
    static const QList<Key<P>> keys{
        wordKey("name", &P::name),
        textKey("label", &P::label),
        textKey("description", &P::description),
        {"type", [](const FieldReader& in, P& p) { p.type = in.choice<ParameterType>().value_or(p.type); },
         [](const P& p) { return DocumentNode::of(keyOf(p.type)); }},
        textKey("default", &P::defaultValue),
        numberKey("min", &P::min),
        numberKey("max", &P::max),
        wordsKey("choices", &P::choices),
        switchKey("required", &P::required),
        switchKey("editable", &P::editable),
        switchKey("sensitive", &P::sensitive),
        switchKey("flag", &P::flag)};
    return keys;
}

const QList<Key<DeclaredInput>>& inputKeys()
{
    const auto formats = [](const FieldReader& in) { return textsOf(in.words(), normalFormat); };
    static const QList<Key<DeclaredInput>> keys{
        wordKey("name", &DeclaredInput::name), textKey("description", &DeclaredInput::description),
        memberKey("formats", &DeclaredInput::formats, formats, DocumentNode::list),
        textKey("mountAt", &DeclaredInput::mountAt), switchKey("required", &DeclaredInput::required)};
    return keys;
}

/// A list of structs, each of which may be given by its name alone.
template <class T>
Key<TemplateForm> declarationsKey(const QString& key, QList<T> TemplateForm::* member, const QList<Key<T>>& table)
{
    const auto read = [table](const FieldReader& in) {
        if (in.node().isScalar())
            return T{.name = in.text().trimmed()};
        return readMap(in, table, "name: NAME");
    };
    return listKey(key, member, read, [table](const T& value) { return writeKeys(table, value); });
}

template <class Part>
ItemKeys keysOfMember(Part LibraryItem::* member, const QList<Key<Part>>& table)
{
    ItemKeys keys;
    for (const Key<Part>& key : table)
        keys << Key<LibraryItem>{key.key, [=](const FieldReader& in, LibraryItem& item) { key.read(in, item.*member); },
                                 [=](const LibraryItem& item) { return key.write(item.*member); }};
    return keys;
}

/// The keys that are the item's own, and not part of a job.
ItemKeys makeItemKeys(LibraryKind kind)
{
    ItemKeys keys{wordKey("name", &LibraryItem::name), wordKey("title", &LibraryItem::title),
                  textKey("description", &LibraryItem::description), wordKey("project", &LibraryItem::project)};
    if (kind == LibraryKind::Template)
        keys << keysOfMember<TemplateForm>(
            &LibraryItem::form,
            {declarationsKey("parameters", &TemplateForm::parameters, parameterKeys()),
             switchKey("otherParameters", &TemplateForm::otherParameters),
             switchKey("onlyDeclared", &TemplateForm::onlyDeclared),
             declarationsKey("inputs", &TemplateForm::inputs, inputKeys()),
             declarationsKey<ModelOffer>("models", &TemplateForm::models,
                                         {wordKey("name", &ModelOffer::name), textKey("title", &ModelOffer::title)}),
             wordsKey("packages", &TemplateForm::packages), switchKey("starter", &TemplateForm::starter)});
    if (kind == LibraryKind::Credential)
        keys << keysOfMember<Credential>(&LibraryItem::credential, {choiceKey("type", &Credential::type),
                                                                    wordKey("username", &Credential::username),
                                                                    textKey("secret", &Credential::secret),
                                                                    switchKey("shared", &Credential::shared)});
    if (kind == LibraryKind::Environment)
        keys << wordKey("version", &LibraryItem::version);
    if (kind == LibraryKind::Cluster)
        keys << wordKey("location", &LibraryItem::location)
             << keysOfMember<ClusterAccess>(
                    &LibraryItem::access,
                    {choiceKey("engine", &ClusterAccess::engine), wordKey("ssh", &ClusterAccess::ssh),
                     wordKey("workFolder", &ClusterAccess::workFolder),
                     durationKey("pollInterval", &ClusterAccess::pollInterval),
                     wordKey("context", &ClusterAccess::context), wordKey("namespace", &ClusterAccess::space),
                     wordKey("kubeconfig", &ClusterAccess::kubeconfig), wordKey("volume", &ClusterAccess::volume),
                     wordKey("storageClass", &ClusterAccess::storageClass),
                     sizeKey("volumeSize", &ClusterAccess::volumeSize),
                     wordKey("helperImage", &ClusterAccess::helperImage), wordKey("gpuLabel", &ClusterAccess::gpuLabel),
                     countKey("runAsUser", &ClusterAccess::runAsUser),
                     durationKey("pullTimeout", &ClusterAccess::pullTimeout),
                     durationKey("gangTimeout", &ClusterAccess::gangTimeout),
                     switchKey("autoscales", &ClusterAccess::autoscales)});
    return keys;
}

const ItemKeys& itemKeys(LibraryKind kind)
{
    static const auto tables = [] {
        std::array<ItemKeys, libraryKinds.size()> all;
        std::ranges::transform(libraryKinds, all.begin(), makeItemKeys);
        return all;
    }();
    return tables.at(static_cast<size_t>(kind));
}

/// What the server sets. A client may send it back.
const ItemKeys& serverKeys()
{
    static const ItemKeys keys{
        {"builtIn",
         [](const FieldReader& in, LibraryItem& item) { item.builtIn = in.parsed(parseBoolean).value_or(false); },
         [](const LibraryItem& item) { return DocumentNode::boolean(item.builtIn); }},
        memberKey(
            "revision", &LibraryItem::revision, [](const FieldReader& in) { return in.parsed(parseCount).value_or(0); },
            DocumentNode::number),
        wordsKey("software", &LibraryItem::software),
        wordKey("owner", &LibraryItem::owner),
        wordKey("id", &LibraryItem::id),
        optionalKey(
            "createdAt", &LibraryItem::createdAt, [](const FieldReader& in) { return parseTime(in.text()); },
            [](Time time) { return DocumentNode::of(toIso(time)); })};
    return keys;
}

/// The keys of the flat form that belong to the job's part.
QStringList partKeys(LibraryKind kind)
{
    QStringList keys;
    if (kind == LibraryKind::Template)
        keys = keysOf(jobFields());
    else if (kind == LibraryKind::Environment)
        keys = keysOf(environmentKeys()) << "framework";
    else if (kind == LibraryKind::Compute)
        keys = keysOf(computeKeys()) << "cluster" << keysOf(slurmKeys());
    else if (kind == LibraryKind::Cluster)
        keys = keysOf(slurmKeys()) + keysOf(kubernetesKeys());
    else if (kind == LibraryKind::Data)
        keys = keysOf(dataSourceKeys());
    for (const char* key : {"name", "description", "project", "template", "snapshot", "commit", "shell", "input"})
        keys.removeAll(key);
    return keys;
}

/// The job's key for an item of any kind but a template.
QString partName(LibraryKind kind)
{
    return kind == LibraryKind::Environment ? "environment" : keyOf(kind);
}

/// Puts the flat keys where a job file has them.
DocumentNode nested(LibraryKind kind, DocumentNode flat, const QString& name)
{
    if (kind == LibraryKind::Template || flat.children.empty())
        return flat;
    DocumentNode spec = DocumentNode::map();
    for (const char* key : {"framework", "cluster"})
        spec.set(key, flat.take(key));
    for (const auto& [name, keys] :
         {std::pair("slurm", keysOf(slurmKeys())), {"kubernetes", keysOf(kubernetesKeys())}}) {
        DocumentNode options = DocumentNode::map();
        for (const QString& key : keys)
            options.set(key, flat.take(key));
        if (!options.children.empty())
            spec.add(name, options);
    }
    flat.addText("name", name);
    if (kind != LibraryKind::Cluster)
        spec.add(partName(kind), flat);
    return spec;
}

/// Leaves the part of a job that this kind of item is, and nothing else.
void settlePart(LibraryItem& item)
{
    JobSpec& spec = item.spec;
    if (item.kind == LibraryKind::Environment)
        spec = {.environment = spec.environment.value_or(Environment{}), .framework = spec.framework};
    else if (item.kind == LibraryKind::Compute)
        spec = {.cluster = spec.cluster,
                .compute = spec.compute.value_or(Compute{.resources = Resources{}}),
                .slurm = spec.slurm};
    else if (item.kind == LibraryKind::Cluster)
        spec = {.slurm = spec.slurm, .kubernetes = spec.kubernetes};
    else if (item.kind == LibraryKind::Data)
        spec = {.data = QList{spec.dataSources().value(0)}};
    else if (item.kind != LibraryKind::Template)
        spec = {};
    if (spec.compute && item.kind == LibraryKind::Compute)
        spec.compute->resources = spec.resources();
    if (item.kind == LibraryKind::Cluster && !item.access.engine && !item.access.ssh.isEmpty())
        item.access.engine = EngineKind::Slurm;
    if (item.kind == LibraryKind::Cluster && !item.access.engine && !item.access.context.isEmpty())
        item.access.engine = EngineKind::Kubernetes;
    item.rename(QString(item.name));
    if (item.title == item.name)
        item.title.clear();
}

} // namespace

Result<LibraryItem> readLibraryItem(const DocumentNode& document, std::optional<LibraryKind> kind)
{
    const std::optional<LibraryKind> said = fromKey<LibraryKind>(document.value("kind").text);
    if (document.kind != DocumentNode::Kind::Map || (!kind && !said))
        return Error{ErrorCode::Invalid, Tr::tr("A library item is keys with values, such as “name: baseline”.")};
    LibraryItem item{kind ? *kind : *said};
    DocumentNode rest = document;
    if (said == item.kind)
        rest.take("kind");

    const ItemKeys own = itemKeys(item.kind) + serverKeys();
    const QStringList ownNames = keysOf(own);
    QList<FieldError> errors;
    DocumentNode flat = DocumentNode::map();
    DocumentNode specNode = DocumentNode::map();
    for (const auto& [key, value] : FieldReader(rest, errors).entries(ownNames + partKeys(item.kind) << "spec")) {
        // A template's `parameters` are declarations as a list, and plain values as a map.
        if (ownNames.contains(key) && (key != "parameters" || value.node().kind != DocumentNode::Kind::Map))
            own[ownNames.indexOf(key)].read(value, item);
        else if (key != "spec")
            flat.add(key, value.node());
        else if (value.expectMap("command: python train.py"))
            specNode = value.node();
    }
    for (const DocumentNode& part : {specNode, nested(item.kind, flat, item.name)}) {
        const Result<JobSpec> spec = readJobSpec(part);
        const JobSpec before = item.spec;
        const JobSpec given = spec.value_or({});
        // These two stay although the code may be named only later.
        const JobSpec ofCode =
            overlay({.link = before.link, .startIn = before.startIn}, {.link = given.link, .startIn = given.startIn});
        item.spec = overlay(overlay(before, given), ofCode);
        for (const FieldError& error : spec ? QList<FieldError>() : spec.error().fields)
            errors << FieldError{flatField(item.kind, error.field), error.message, error.line};
    }
    if (!errors.isEmpty())
        return Error::at(errors);
    settlePart(item);
    return item;
}

DocumentNode writeLibraryItem(const LibraryItem& item)
{
    DocumentNode document = DocumentNode::map();
    document.addText("kind", keyOf(item.kind));
    for (const auto& [key, text] : {std::pair("name", item.name),
                                    {"title", item.heading()},
                                    {"description", item.description},
                                    {"project", item.project}})
        document.add(key, DocumentNode::of(text));
    for (const DocumentNode& child : writeKeys(itemKeys(item.kind) + serverKeys(), item).children)
        document.set(child.key, child);
    document.add("spec", writeJobSpec(item.spec));
    return document;
}

DocumentNode writeFlatItem(const LibraryItem& item)
{
    DocumentNode flat = writeKeys(itemKeys(item.kind), item);
    DocumentNode spec = writeJobSpec(item.spec);
    DocumentNode part = item.kind == LibraryKind::Template ? DocumentNode() : spec.take(partName(item.kind));
    if (part.kind == DocumentNode::Kind::List && !part.children.empty())
        part = DocumentNode(part.children.front());
    const QStringList known = partKeys(item.kind);
    DocumentNode clashing = DocumentNode::map();
    DocumentNode slurm = item.kind == LibraryKind::Template ? DocumentNode() : spec.take("slurm");
    DocumentNode kubernetes = item.kind == LibraryKind::Template ? DocumentNode() : spec.take("kubernetes");
    for (const DocumentNode* source : {&part, &slurm, &kubernetes, &spec}) {
        for (const DocumentNode& child : source->children) {
            if (known.contains(child.key) && flat.value(child.key).isNull())
                flat.add(child.key, child);
            else if (item.kind == LibraryKind::Template)
                clashing.add(child.key, child);
        }
    }
    if (!clashing.children.empty())
        flat.add("spec", clashing);
    return flat;
}

QString flatField(LibraryKind kind, const QString& field)
{
    static const QRegularExpression part(R"(^(environment|compute|data|slurm|kubernetes)(\[0\])?(\.|$))");
    if (kind == LibraryKind::Template)
        return field;
    const QString inner = QString(field).remove(part);
    return inner.isEmpty() ? "kind" : inner;
}

} // namespace ty
