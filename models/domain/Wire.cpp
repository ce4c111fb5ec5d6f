#include "models/domain/Wire.h"

#include "models/domain/ItemDocument.h"
#include "models/domain/JobFields.h"
#include "models/domain/LifeCycleKeys.h"
#include "models/domain/WireAccess.h"
#include "models/domain/WireCluster.h"
#include "models/domain/WireQueue.h"

#include <rapidjson/error/en.h>
#include <rapidjson/prettywriter.h>

#include <charconv>

namespace ty {
namespace wire {

void encodeText(Writer& out, const QString& text)
{
    const QByteArray bytes = text.toUtf8();
    out.String(bytes.constData(), static_cast<rapidjson::SizeType>(bytes.size()));
}

template <class Number>
void encodeReal(Writer& out, Number number)
{
    std::array<char, 32> digits{};
    if (!std::isfinite(number))
        out.Null();
    else if constexpr (std::is_same_v<Number, double>)
        out.Double(number);
    else
        out.RawValue(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data(),
                     rapidjson::kNumberType);
}

void encodeNode(Writer& out, const Node& node)
{
    if (node.isNull()) {
        out.Null();
    } else if (node.kind == Node::Kind::Text) {
        encodeText(out, node.text);
    } else if (node.isScalar()) {
        out.RawValue(node.text.toLatin1().constData(), node.text.size(), rapidjson::kNumberType);
    } else {
        const bool isMap = node.kind == Node::Kind::Map;
        isMap ? out.StartObject() : out.StartArray();
        for (const Node& child : node.children) {
            if (isMap)
                encodeText(out, child.key);
            encodeNode(out, child);
        }
        isMap ? out.EndObject() : out.EndArray();
    }
}

void expect(bool isRight, const char* what)
{
    if (!isRight)
        throw std::invalid_argument(what + std::string(" was expected"));
}

QString textOf(const Json& json)
{
    expect(json.IsString(), "a string");
    return json.GetStringLength() == 0 ? QString() : QString::fromUtf8(json.GetString(), json.GetStringLength());
}

template <class Output>
QByteArray written(const Json& json)
{
    rapidjson::StringBuffer buffer;
    Output out(buffer);
    if constexpr (!std::is_same_v<Output, Writer>)
        out.SetIndent(' ', 2);
    json.Accept(out);
    return {buffer.GetString(), static_cast<qsizetype>(buffer.GetSize())};
}

rapidjson::Document parsed(const QByteArray& text)
{
    rapidjson::Document document;
    document.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag>(text.constData());
    if (document.HasParseError())
        throw std::invalid_argument(rapidjson::GetParseError_En(document.GetParseError()));
    return document;
}

Node toNode(const Json& json)
{
    if (json.IsNull())
        return {};
    if (!json.IsArray() && !json.IsObject())
        return Node::of(json.IsString() ? textOf(json) : QString::fromLatin1(written<Writer>(json)));
    Node node = json.IsArray() ? Node::list() : Node::map();
    if (json.IsArray()) {
        for (const Json& item : json.GetArray())
            node.add({}, toNode(item));
    } else {
        for (const auto& member : json.GetObject())
            node.add(textOf(member.name), toNode(member.value));
    }
    return node;
}

template <class T>
T numberOf(const Json& json)
{
    if (std::is_same_v<T, float> && json.IsNull())
        return std::numeric_limits<T>::infinity();
    expect(json.IsNumber(), "a number");
    if (std::is_integral_v<T> && json.IsInt64())
        return static_cast<T>(json.GetInt64());
    expect(std::abs(json.GetDouble()) < static_cast<double>(std::numeric_limits<T>::max()) || std::is_same_v<T, double>,
           "a smaller number");
    return static_cast<T>(json.GetDouble());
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
void encode(Writer& out, const T& value)
{
    if constexpr (std::is_same_v<T, bool>) {
        out.Bool(value);
    } else if constexpr (std::is_integral_v<T>) {
        out.Int64(static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        encodeReal(out, value);
    } else if constexpr (std::is_same_v<T, QString>) {
        encodeText(out, value);
    } else if constexpr (KeyedEnum<T>) {
        out.String(enumKeys(value).at(static_cast<size_t>(value)));
    } else if constexpr (std::is_same_v<T, Time>) {
        encodeText(out, toIso(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
        encodeText(out, exactDuration(value));
    } else if constexpr (std::is_same_v<T, JobSpec>) {
        encodeNode(out, writeJobSpec(value));
    } else if constexpr (std::is_same_v<T, Webhook>) {
        encodeNode(out, writeWebhook(value));
    } else if constexpr (std::is_same_v<T, LibraryItem>) {
        encodeNode(out, writeLibraryItem(value));
    } else if constexpr (std::is_same_v<T, MetricPoint>) {
        out.StartArray();
        encode(out, toEpochMs(value.time));
        encode(out, value.value);
        out.EndArray();
    } else if constexpr (isOptional<T>) {
        value ? encode(out, *value) : void(out.Null());
    } else if constexpr (isList<T>) {
        out.StartArray();
        for (const auto& item : value)
            encode(out, item);
        out.EndArray();
    } else if constexpr (isMap<T>) {
        out.StartObject();
        for (const auto& [key, item] : value.asKeyValueRange()) {
            encodeText(out, key);
            encode(out, item);
        }
        out.EndObject();
    } else {
        out.StartObject();
        Members writer(out);
        members(writer, const_cast<T&>(value)); // A writer changes nothing.
        out.EndObject();
    }
}

template <class T>
void decode(const Json& json, T& value)
{
    if constexpr (std::is_same_v<T, bool>) {
        expect(json.IsBool(), "true or false");
        value = json.GetBool();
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
        expect(json.IsArray() && json.Size() >= 2, "a time and a value");
        value.time = fromEpochMs(numberOf<qint64>(json[0]));
        decode(json[1], value.value);
    } else if constexpr (isOptional<T>) {
        value.reset();
        if (!json.IsNull())
            decode(json, value.emplace());
    } else if constexpr (isList<T>) {
        expect(json.IsArray(), "an array");
        value.clear();
        value.reserve(json.Size());
        for (const Json& item : json.GetArray())
            decode(item, value.emplace_back());
    } else if constexpr (isMap<T>) {
        expect(json.IsObject(), "an object");
        value.clear();
        for (const auto& member : json.GetObject())
            decode(member.value, value[textOf(member.name)]);
    } else {
        expect(json.IsObject(), "an object");
        Members reader(json);
        members(reader, value);
    }
}

} // namespace wire

template <class T>
QByteArray toJson(const T& value, JsonLayout layout)
{
    rapidjson::StringBuffer buffer(nullptr, 2048);
    wire::Writer out(buffer);
    wire::encode(out, value);
    const QByteArray compact(buffer.GetString(), static_cast<qsizetype>(buffer.GetSize()));
    return layout == JsonLayout::Compact
               ? compact
               : wire::written<rapidjson::PrettyWriter<rapidjson::StringBuffer>>(wire::parsed(compact));
}

template <class T>
Result<T> fromJson(const QByteArray& text)
{
    try {
        T value;
        wire::decode(wire::parsed(text), value);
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
        wire::decode(wire::parsed(text), error);
        return error.message.isEmpty() ? std::nullopt : std::optional(error);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace ty
