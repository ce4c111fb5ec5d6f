#include "models/wire/Wire.h"

#include "models/domain/library/ItemDocument.h"
#include "models/domain/spec/JobFields.h"
#include "models/domain/spec/LifeCycleKeys.h"
#include "models/wire/WireAccess.h"
#include "models/wire/WireCluster.h"
#include "models/wire/WireQueue.h"

#include <nlohmann/json.hpp>

namespace ty {
namespace wire {

void encodeNode(JsonWriter& out, const DocumentNode& node)
{
    if (node.isNull()) {
        out.raw("null");
    } else if (node.kind == DocumentNode::Kind::Text) {
        out.text(node.text);
    } else if (node.isScalar()) {
        out.raw(node.text.toStdString());
    } else {
        const bool isMap = node.kind == DocumentNode::Kind::Map;
        out.open(isMap ? '{' : '[');
        for (const DocumentNode& child : node.children) {
            if (isMap)
                out.key(child.key);
            encodeNode(out, child);
        }
        out.close(isMap ? '}' : ']');
    }
}

/// Throws if the value has another type.
template <class T>
T as(const Json& json)
{
    return json.get<T>().value();
}

QString textOf(std::string_view utf8)
{
    return utf8.empty() ? QString() : QString::fromUtf8(QByteArrayView(utf8));
}

QString textOf(const Json& json)
{
    return textOf(as<std::string_view>(json));
}

template <class T>
T numberOf(const Json& json)
{
    if (std::is_same_v<T, float> && json.is_null())
        return std::numeric_limits<T>::infinity();
    if (std::is_integral_v<T> && json.is_int64())
        return static_cast<T>(as<std::int64_t>(json));
    if (std::abs(as<double>(json)) < static_cast<double>(std::numeric_limits<T>::max()) || std::is_same_v<T, double>)
        return static_cast<T>(as<double>(json));
    if (std::is_integral_v<T>)
        throw std::out_of_range("a number is too large");
    return std::numeric_limits<T>::infinity();
}

DocumentNode toNode(const Json& json)
{
    if (json.is_null())
        return {};
    if (json.is_string())
        return DocumentNode::of(textOf(json));
    if (!json.is_array() && !json.is_object()) {
        JsonWriter out;
        if (json.is_bool())
            encode(out, as<bool>(json));
        else if (json.is_int64())
            out.number(numberOf<qint64>(json));
        else
            out.number(as<double>(json));
        return DocumentNode::of(QString::fromLatin1(out.bytes()));
    }
    DocumentNode node = json.is_array() ? DocumentNode::list() : DocumentNode::map();
    if (json.is_array()) {
        for (const Json item : as<simdjson::dom::array>(json))
            node.add({}, toNode(item));
    } else {
        for (const auto [key, item] : as<simdjson::dom::object>(json))
            node.add(textOf(key), toNode(item));
    }
    return node;
}

QByteArray indented(const QByteArray& json)
{
    return QByteArray::fromStdString(nlohmann::ordered_json::parse(json.begin(), json.end()).dump(2));
}

template <class T>
void decodeText(const QByteArray& text, T& value)
{
    simdjson::dom::parser parser;
    decode(parser.parse(text.constData(), text.size()).value(), value);
}

template <class T>
T valueOf(const Result<T>& result)
{
    if (!result)
        throw std::invalid_argument(result.error().message.toStdString());
    return *result;
}

template <class T>
constexpr bool isOptional = false;
template <class T>
constexpr bool isOptional<std::optional<T>> = true;
template <class T>
constexpr bool isList = false;
template <class T>
constexpr bool isList<QList<T>> = true;

template <class T>
constexpr bool isMap = false;
template <class T>
constexpr bool isMap<QMap<QString, T>> = true;

template <class T>
void encode(JsonWriter& out, const T& value)
{
    if constexpr (std::is_same_v<T, bool>) {
        out.raw(value ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
        out.number(static_cast<qint64>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        out.number(value);
    } else if constexpr (std::is_same_v<T, QString>) {
        out.text(value);
    } else if constexpr (KeyedEnum<T>) {
        out.text(keyOf(value));
    } else if constexpr (std::is_same_v<T, Time>) {
        out.text(toIso(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
        out.text(exactDuration(value));
    } else if constexpr (std::is_same_v<T, JobSpec>) {
        encodeNode(out, writeJobSpec(value));
    } else if constexpr (std::is_same_v<T, Webhook>) {
        encodeNode(out, writeWebhook(value));
    } else if constexpr (std::is_same_v<T, LibraryItem>) {
        encodeNode(out, writeLibraryItem(value));
    } else if constexpr (std::is_same_v<T, MetricPoint>) {
        out.open('[');
        encode(out, toEpochMs(value.time));
        encode(out, value.value);
        out.close(']');
    } else if constexpr (isOptional<T>) {
        if (value)
            encode(out, *value);
        else
            out.raw("null");
    } else if constexpr (isList<T>) {
        out.open('[');
        for (const auto& item : value)
            encode(out, item);
        out.close(']');
    } else if constexpr (isMap<T>) {
        out.open('{');
        for (const auto& [key, item] : value.asKeyValueRange()) {
            out.key(key);
            encode(out, item);
        }
        out.close('}');
    } else {
        out.open('{');
        WireFields writer(out);
        wireFields(writer, const_cast<T&>(value)); // A writer changes nothing.
        out.close('}');
    }
}

template <class T>
void decode(const Json& json, T& value)
{
    if constexpr (std::is_same_v<T, bool>) {
        value = as<bool>(json);
    } else if constexpr (std::is_arithmetic_v<T>) {
        value = numberOf<T>(json);
    } else if constexpr (std::is_same_v<T, QString>) {
        value = textOf(json);
    } else if constexpr (KeyedEnum<T>) {
        value = fromKey<T>(textOf(json)).value_or(T{});
    } else if constexpr (std::is_same_v<T, Time>) {
        value = parseTime(textOf(json)).value_or(Time{});
    } else if constexpr (std::is_same_v<T, Duration>) {
        value = valueOf(parseDuration(textOf(json)));
    } else if constexpr (std::is_same_v<T, JobSpec>) {
        value = valueOf(readJobSpec(toNode(json)));
    } else if constexpr (std::is_same_v<T, LibraryItem>) {
        value = valueOf(readLibraryItem(toNode(json)));
    } else if constexpr (std::is_same_v<T, MetricPoint>) {
        value.time = fromEpochMs(numberOf<qint64>(json.at(0).value()));
        decode(json.at(1).value(), value.value);
    } else if constexpr (isOptional<T>) {
        value.reset();
        if (!json.is_null())
            decode(json, value.emplace());
    } else if constexpr (isList<T>) {
        value.clear();
        value.reserve(static_cast<qsizetype>(as<simdjson::dom::array>(json).size()));
        for (const Json item : as<simdjson::dom::array>(json))
            decode(item, value.emplace_back());
    } else if constexpr (isMap<T>) {
        value.clear();
        for (const auto [key, item] : as<simdjson::dom::object>(json))
            decode(item, value[textOf(key)]);
    } else {
        WireFields reader(as<simdjson::dom::object>(json));
        wireFields(reader, value);
    }
}

} // namespace wire

template <class T>
QByteArray toJson(const T& value, JsonLayout layout)
{
    JsonWriter out;
    wire::encode(out, value);
    return layout == JsonLayout::Compact ? out.bytes() : wire::indented(out.bytes());
}

template <class T>
Result<T> fromJson(const QByteArray& text)
{
    try {
        T value;
        wire::decodeText(text, value);
        return Result<T>(std::move(value));
    } catch (const std::exception& exception) {
        return Error{ErrorCode::Malformed, Tr::tr("The JSON could not be read: %1").arg(fromUtf8(exception.what()))};
    }
}

int httpStatus(ErrorCode code)
{
    constexpr std::array statuses{500, 400, 422, 401, 404, 405, 409, 413, 507, 503, 503, 403, 429, 503};
    static_assert(statuses.size() == enumKeys(ErrorCode{}).size());
    return statuses.at(static_cast<size_t>(code));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define TY_WIRE_TYPES(...) BOOST_PP_SEQ_FOR_EACH(TY_WIRE_TYPE, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
#define TY_WIRE_TYPE(round, data, T)                                                                                   \
    template QByteArray toJson<T>(const T&, JsonLayout);                                                               \
    template Result<T> fromJson<T>(const QByteArray&);
// NOLINTEND(bugprone-macro-parentheses)

TY_WIRE_TYPES(ClusterStatus, Page<ClusterStatus>, QList<ClusterStatus>, PromptAnswer, Page<QString>, Page<KubeContext>,
              QList<KubeContext>, ConnectionTest, Footprint, Delivery, Estimate, Page<Checkpoint>, Page<Delivery>,
              QList<Checkpoint>, QList<Delivery>, WebhookKey, ApiToken, AuditEntry, Page<ApiToken>, Page<AuditEntry>,
              QList<ApiToken>, QList<AuditEntry>, TokenRequest, Member, Page<Member>, PasswordChange, QList<Member>,
              SignIn, UploadState)

TY_WIRE_TYPES(ImportedRun, JobDifference, JobResults, QList<ImportedRun>)

TY_WIRE_TYPES(BackupProgress, CleanUp, DiskUse, GpuChange, NodeReport, Page<NodeReport>, Page<Quota>, QList<NodeReport>,
              QList<Quota>, Queue, QueuePolicy, QueueRules, Quota, Usage)

TY_WIRE_TYPES(ItemUses, QList<LibraryItem>, FreeName, Job, JobBatch, BatchResult, JobEvent, JobPlan, JobReference,
              JobSpec, JobSummary, LibraryItem, LogMatches, LogPage, Machine, Metrics, Page<FileEntry>, Page<Viewer>,
              Page<ViewerTool>, QList<FileEntry>, QList<Viewer>, QStringList, Viewer, ViewerRequest, Page<Job>,
              Page<JobEvent>, Page<LibraryItem>, QList<Job>, QList<JobEvent>, QList<JobSummary>, ServerAddress,
              ServerInfo, SnapshotInfo)
template QByteArray toJson<Error>(const Error&, JsonLayout);
template QByteArray toJson<Webhook>(const Webhook&, JsonLayout);

std::optional<Error> problemFromJson(const QByteArray& text)
{
    try {
        Error error;
        wire::decodeText(text, error);
        return error.message.isEmpty() ? std::nullopt : std::optional(error);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace ty
