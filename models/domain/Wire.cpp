#include "models/domain/Wire.h"

#include "models/domain/ItemDocument.h"
#include "models/domain/JobFields.h"
#include "models/domain/LifeCycleKeys.h"
#include "models/domain/WireAccess.h"
#include "models/domain/WireQueue.h"

#include "models/domain/WireCluster.h"
#include <nlohmann/json.hpp>

namespace ty {
namespace wire {

Json fromNode(const Node& node)
{
    if (node.isScalar())
        return node.kind == Node::Kind::Text ? Json(node.text.toStdString()) : Json::parse(node.text.toStdString());
    if (node.isNull())
        return nullptr;
    Json json = node.kind == Node::Kind::List ? Json::array() : Json::object();
    for (const Node& child : node.children) {
        if (json.is_array())
            json.push_back(fromNode(child));
        else // Appended directly: operator[] searches the keys, which is quadratic over a long map.
            json.get_ref<Json::object_t&>().emplace_back(child.key.toStdString(), fromNode(child));
    }
    return json;
}

Node toNode(const Json& json)
{
    if (json.is_null())
        return {};
    if (json.is_primitive())
        return Node::of(fromUtf8(json.is_string() ? json.get<std::string>() : json.dump()));
    Node node = json.is_array() ? Node::list() : Node::map();
    for (const auto& item : json.items())
        node.add(json.is_array() ? QString() : fromUtf8(item.key()), toNode(item.value()));
    return node;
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
Json encode(const T& value)
{
    if constexpr (std::is_arithmetic_v<T>) {
        return value;
    } else if constexpr (std::is_same_v<T, QString>) {
        return value.toStdString();
    } else if constexpr (KeyedEnum<T>) {
        return encode(keyOf(value));
    } else if constexpr (std::is_same_v<T, Time>) {
        return encode(toIso(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
        return encode(exactDuration(value));
    } else if constexpr (std::is_same_v<T, JobSpec>) {
        return fromNode(writeJobSpec(value));
    } else if constexpr (std::is_same_v<T, Webhook>) {
        return fromNode(writeWebhook(value));
    } else if constexpr (std::is_same_v<T, LibraryItem>) {
        return fromNode(writeLibraryItem(value));
    } else if constexpr (std::is_same_v<T, MetricPoint>) {
        return Json::array({toEpochMs(value.time), encode(value.value)});
    } else if constexpr (isOptional<T>) {
        return value ? encode(*value) : Json();
    } else if constexpr (isList<T>) {
        Json array = Json::array();
        for (const auto& item : value)
            array.push_back(encode(item));
        return array;
    } else if constexpr (isMap<T>) {
        Json object = Json::object();
        for (const auto& [key, item] : value.asKeyValueRange())
            object[key.toStdString()] = encode(item);
        return object;
    } else {
        Json object = Json::object();
        Members writer(object);
        members(writer, const_cast<T&>(value)); // A writer changes nothing.
        return object;
    }
}

template <class T>
void decode(const Json& json, T& value)
{
    if constexpr (std::is_arithmetic_v<T>) {
        value = json.get<T>();
    } else if constexpr (std::is_same_v<T, QString>) {
        value = fromUtf8(json.get_ref<const std::string&>());
    } else if constexpr (KeyedEnum<T>) {
        value = fromKey<T>(fromUtf8(json.get_ref<const std::string&>())).value_or(T{});
    } else if constexpr (std::is_same_v<T, Time>) {
        value = parseTime(fromUtf8(json.get_ref<const std::string&>())).value_or(Time{});
    } else if constexpr (std::is_same_v<T, Duration>) {
        value = valueOf(parseDuration(fromUtf8(json.get_ref<const std::string&>())));
    } else if constexpr (std::is_same_v<T, JobSpec>) {
        value = valueOf(readJobSpec(toNode(json)));
    } else if constexpr (std::is_same_v<T, LibraryItem>) {
        value = valueOf(readLibraryItem(toNode(json)));
    } else if constexpr (std::is_same_v<T, MetricPoint>) {
        value.time = fromEpochMs(json.at(0).get<qint64>());
        decode(json.at(1), value.value);
    } else if constexpr (isOptional<T>) {
        value.reset();
        if (!json.is_null())
            decode(json, value.emplace());
    } else if constexpr (isList<T>) {
        value.clear();
        for (const Json& item : json.get_ref<const Json::array_t&>())
            decode(item, value.emplace_back());
    } else if constexpr (isMap<T>) {
        value.clear();
        for (const auto& item : json.items())
            decode(item.value(), value[fromUtf8(item.key())]);
    } else {
        if (!json.is_object())
            throw std::invalid_argument("an object was expected");
        Members reader(json);
        members(reader, value);
    }
}

} // namespace wire

template <class T>
QByteArray toJson(const T& value, JsonLayout layout)
{
    const int indent = layout == JsonLayout::Indented ? 2 : -1;
    return QByteArray::fromStdString(
        wire::encode(value).dump(indent, ' ', false, wire::Json::error_handler_t::replace));
}

template <class T>
Result<T> fromJson(const QByteArray& text)
{
    try {
        T value;
        wire::decode(wire::Json::parse(text.begin(), text.end()), value);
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
#define TY_WIRE_TYPE(T)                                                                                                \
    template QByteArray toJson<T>(const T&, JsonLayout);                                                               \
    template Result<T> fromJson<T>(const QByteArray&)
// NOLINTEND(bugprone-macro-parentheses)

TY_WIRE_TYPE(ClusterStatus);
TY_WIRE_TYPE(Page<ClusterStatus>);
TY_WIRE_TYPE(QList<ClusterStatus>);
TY_WIRE_TYPE(PromptAnswer);
TY_WIRE_TYPE(Page<QString>);
TY_WIRE_TYPE(Page<KubeContext>);
TY_WIRE_TYPE(QList<KubeContext>);
TY_WIRE_TYPE(ConnectionTest);
TY_WIRE_TYPE(Footprint);
TY_WIRE_TYPE(Delivery);
TY_WIRE_TYPE(Estimate);
TY_WIRE_TYPE(Page<Checkpoint>);
TY_WIRE_TYPE(Page<Delivery>);
TY_WIRE_TYPE(QList<Checkpoint>);
TY_WIRE_TYPE(QList<Delivery>);
TY_WIRE_TYPE(WebhookKey);
TY_WIRE_TYPE(ApiToken);
TY_WIRE_TYPE(AuditEntry);
TY_WIRE_TYPE(Page<ApiToken>);
TY_WIRE_TYPE(Page<AuditEntry>);
TY_WIRE_TYPE(QList<ApiToken>);
TY_WIRE_TYPE(QList<AuditEntry>);
TY_WIRE_TYPE(TokenRequest);
TY_WIRE_TYPE(Member);
TY_WIRE_TYPE(Page<Member>);
TY_WIRE_TYPE(PasswordChange);
TY_WIRE_TYPE(QList<Member>);
TY_WIRE_TYPE(SignIn);
TY_WIRE_TYPE(UploadState);

TY_WIRE_TYPE(CleanUp);
TY_WIRE_TYPE(DiskUse);
TY_WIRE_TYPE(GpuChange);
TY_WIRE_TYPE(NodeReport);
TY_WIRE_TYPE(Page<NodeReport>);
TY_WIRE_TYPE(Page<Quota>);
TY_WIRE_TYPE(QList<NodeReport>);
TY_WIRE_TYPE(QList<Quota>);
TY_WIRE_TYPE(Queue);
TY_WIRE_TYPE(QueuePolicy);
TY_WIRE_TYPE(QueueRules);
TY_WIRE_TYPE(Quota);
TY_WIRE_TYPE(Usage);

TY_WIRE_TYPE(ItemUses);
TY_WIRE_TYPE(QList<LibraryItem>);
TY_WIRE_TYPE(FreeName);
TY_WIRE_TYPE(Job);
TY_WIRE_TYPE(JobEvent);
TY_WIRE_TYPE(JobPlan);
TY_WIRE_TYPE(JobReference);
TY_WIRE_TYPE(JobSpec);
TY_WIRE_TYPE(JobSummary);
TY_WIRE_TYPE(LibraryItem);
TY_WIRE_TYPE(LogMatches);
TY_WIRE_TYPE(LogPage);
TY_WIRE_TYPE(Machine);
TY_WIRE_TYPE(Metrics);
TY_WIRE_TYPE(Page<FileEntry>);
TY_WIRE_TYPE(Page<Viewer>);
TY_WIRE_TYPE(Page<ViewerTool>);
TY_WIRE_TYPE(QList<FileEntry>);
TY_WIRE_TYPE(QList<Viewer>);
TY_WIRE_TYPE(QStringList);
TY_WIRE_TYPE(Viewer);
TY_WIRE_TYPE(ViewerRequest);
TY_WIRE_TYPE(Page<Job>);
TY_WIRE_TYPE(Page<JobEvent>);
TY_WIRE_TYPE(Page<LibraryItem>);
TY_WIRE_TYPE(QList<Job>);
TY_WIRE_TYPE(QList<JobEvent>);
TY_WIRE_TYPE(QList<JobSummary>);
TY_WIRE_TYPE(ServerAddress);
TY_WIRE_TYPE(ServerInfo);
TY_WIRE_TYPE(SnapshotInfo);
template QByteArray toJson<Error>(const Error&, JsonLayout);
template QByteArray toJson<Webhook>(const Webhook&, JsonLayout);

#undef TY_WIRE_TYPE

std::optional<Error> problemFromJson(const QByteArray& text)
{
    try {
        Error error;
        wire::decode(wire::Json::parse(text.begin(), text.end()), error);
        return error.message.isEmpty() ? std::nullopt : std::optional(error);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace ty
