#include "models/readers/Json.h"
#include "models/readers/Records.h"
#include "models/readers/Words.h"

#include <zlib.h>

#include <cstring>

// A `.wandb` file is a LevelDB log: blocks of 32 KiB, whose chunks add up to records. The field numbers are those of
// wandb_internal.proto.
namespace ty::readers {
namespace {

/// A key of the history, the summary or the config.
struct WandbItem {
    std::string_view first; ///< Of a nested key, the outermost part.
    std::string inner;      ///< The other parts, each after a dot.
    std::string_view json;
    bool isDerived = false; ///< Of the summary: a copy of the history's last value.

    explicit WandbItem(std::string_view message)
    {
        for (protozero::pbf_reader fields(message.data(), message.size()); fields.next();) {
            const bool isKey = fields.tag_and_type() == nested(1) || fields.tag_and_type() == nested(2);
            if (isKey && first.empty())
                first = bytesOf(fields);
            else if (isKey)
                inner.append(".").append(bytesOf(fields));
            else if (fields.tag_and_type() == nested(16))
                json = bytesOf(fields);
            else if (fields.tag_and_type() == protozero::tag_and_type(3, protozero::pbf_wire_type::varint))
                isDerived = fields.get_uint64() != 0;
            else
                fields.skip();
        }
    }

    std::string name() const { return std::string(first) + inner; }
};

/// The numbers among a record's items, without those that describe a picture or a table.
class WandbNumbers {
public:
    template <class Take>
    void forEach(std::string_view record, const Take& take)
    {
        m_items.clear();
        m_media.clear();
        for (protozero::pbf_reader items(record.data(), record.size());
             items.next(1, protozero::pbf_wire_type::length_delimited);) {
            const WandbItem& item = m_items.emplace_back(bytesOf(items));
            if (item.isDerived) // So is the rest of its record.
                return;
            if (item.inner.ends_with("._type"))
                m_media.push_back(item.name().substr(0, item.name().rfind('.') + 1));
        }
        for (const WandbItem& item : m_items)
            takeItem(item, take);
    }

private:
    template <class Take>
    void takeItem(const WandbItem& item, const Take& take) const
    {
        const std::optional<double> number = numberIn(item.json);
        if (number && item.inner.empty()) {
            take(item.first, *number);
            return;
        }
        const std::string name = item.name();
        if (std::ranges::any_of(m_media, [&name](const std::string& media) { return name.starts_with(media); }))
            return;
        if (number) {
            take(name, *number);
        } else if (item.json.starts_with('{')) {
            for (const auto& [leaf, text] : leavesOf(parseJson(item.json), name)) {
                if (const std::optional<double> inner = numberIn(text))
                    take(leaf, *inner);
            }
        }
    }

    std::vector<WandbItem> m_items;
    std::vector<std::string> m_media;
};

class WandbReader : public Reader {
public:
    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        const std::string_view name = fileNameOf(findings.path());
        const std::string_view id = name.substr(0, name.rfind('.')).substr(name.starts_with("run-") ? 4 : 0);
        m_findings = &findings.of(CurveSource::Wandb, id);
        for (auto& [tag, series] : m_series)
            series.points = nullptr;
        std::string buffer;
        for (const std::int64_t stopAt = m_offset + portion; m_offset < stopAt;) {
            const std::int64_t blockEnd = (m_offset / blockSize + 1) * blockSize;
            takeChunks(file.read(m_offset, blockEnd - m_offset, buffer), blockEnd);
            if (m_offset < blockEnd)
                return false;
        }
        return true;
    }

private:
    static constexpr std::int64_t blockSize = 32 << 10;
    static constexpr std::int64_t headSize = 7; ///< Of the file, and of a chunk.
    static constexpr size_t largestRecord = 64 << 20;
    enum ChunkType { Full = 1, First, Middle, Last };

    struct Series {
        std::vector<CurvePoint>* points = nullptr; ///< Its place in the findings.
        const Series* axis = nullptr;              ///< The metric that counts its steps, if that is not `_step`.
        std::optional<double> latest;
    };

    void takeChunks(std::string_view bytes, std::int64_t blockEnd)
    {
        while (blockEnd - m_offset >= headSize) {
            if (std::ssize(bytes) < headSize)
                return;
            std::uint32_t checksum = 0;
            std::uint16_t length = 0;
            std::memcpy(&checksum, bytes.data(), sizeof checksum);
            std::memcpy(&length, bytes.data() + sizeof checksum, sizeof length);
            const std::int64_t size = headSize + length;
            const bool fits = size <= blockEnd - m_offset;
            if (fits && size > std::ssize(bytes))
                return;
            if (!fits || ::crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[6]), length + 1U) != checksum) {
                noteDamage();
                break;
            }
            takeChunk(bytes[6], bytes.substr(headSize, length));
            m_offset += size;
            bytes.remove_prefix(size);
        }
        m_offset = blockEnd;
    }

    void noteDamage()
    {
        m_unfinished.reset();
        if (!std::exchange(m_isDamaged, true))
            m_findings->warning = m_findings->path + " is damaged at byte " + std::to_string(m_offset)
                                  + ", so up to 32 KiB of it are left out.";
    }

    void takeChunk(int type, std::string_view payload)
    {
        if (type == Full)
            takeRecord(payload);
        if (type == First)
            m_unfinished.emplace();
        if (m_unfinished && (type == Full || m_unfinished->size() > largestRecord))
            m_unfinished.reset();
        if (!m_unfinished)
            return;
        m_unfinished->append(payload);
        if (type == Last)
            takeRecord(*std::exchange(m_unfinished, std::nullopt));
    }

    void takeRecord(std::string_view record)
    {
        try {
            for (protozero::pbf_reader fields(record.data(), record.size()); fields.next();) {
                if (fields.wire_type() == protozero::pbf_wire_type::length_delimited) {
                    const auto field = static_cast<int>(fields.tag());
                    takeField(field, bytesOf(fields));
                } else {
                    fields.skip();
                }
            }
        } catch (const protozero::exception&) {
            noteDamage();
        }
    }

    void takeField(int field, std::string_view message)
    {
        enum Field { History = 2, Summary = 3, Config = 5, Metric = 12, Run = 17, Exit = 18 };
        if (field == History) {
            takeHistory(message);
        } else if (field == Summary) {
            m_numbers.forEach(message, [this](std::string_view name, double value) {
                if (!name.starts_with('_'))
                    m_findings->finalValues[std::string(name)] = value;
            });
        } else if (field == Config) {
            takeConfig(message);
        } else if (field == Metric) {
            takeMetric(message);
        } else if (field == Run) {
            takeConfig(fieldOf(message, 4));
            m_findings->title = fieldOf(message, 8);
        } else if (field == Exit) {
            protozero::pbf_reader fields(message.data(), message.size());
            m_findings->exitCode = fields.next(1, protozero::pbf_wire_type::varint) ? fields.get_int32() : 0;
        }
    }

    void takeConfig(std::string_view message)
    {
        for (const std::string_view update : fieldsOf(message, 1)) {
            const WandbItem item(update);
            if (item.first == "_wandb")
                continue;
            for (const auto& [name, text] : leavesOf(parseJson(item.json), item.name()))
                m_findings->addParameter(name, text);
        }
    }

    /// Of `define_metric`. An axis such as `epoch` may stand still for many points, so only a count of steps is taken.
    void takeMetric(std::string_view message)
    {
        const std::string_view axis = fieldOf(message, 4);
        const std::string lower = inLowerCase(axis);
        const std::string_view name = fieldOf(message, 1);
        if (lower.find("step") != std::string::npos || lower.find("iter") != std::string::npos)
            m_axes.emplace_back(name.empty() ? fieldOf(message, 2) : name, axis);
    }

    std::pair<const std::string, Series>* seriesOf(std::string_view name)
    {
        if (const auto known = m_series.find(name); known != m_series.end())
            return &*known;
        auto* added = &*m_series.emplace(name, Series{}).first;
        for (const auto& [pattern, axis] : m_axes) {
            const bool matches =
                pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
            if (matches)
                added->second.axis = &m_series[axis];
        }
        return added;
    }

    void takeHistory(std::string_view message)
    {
        CurvePoint place{m_rows++, m_lastTime};
        m_row.clear();
        m_numbers.forEach(message, [&](std::string_view name, double value) {
            if (name == "_step") {
                place.step = asStep(value).value_or(place.step);
            } else if (name == "_timestamp" && std::isfinite(value)) {
                place.wallTime = value;
            } else if (!name.starts_with('_')) {
                m_row.push_back(seriesOf(name));
                m_row.back()->second.latest = value;
            }
        });
        m_lastTime = place.wallTime;
        for (const auto& entry : m_row) {
            auto& [name, series] = *entry;
            const auto isItsName = [&entry](const auto& rule) { return rule.second == entry->first; };
            if (std::ranges::any_of(m_axes, isItsName))
                continue;
            if (!series.points)
                series.points = &m_findings->curve(name);
            const long long step = series.axis ? asStep(series.axis->latest).value_or(place.step) : place.step;
            series.points->push_back({step, place.wallTime, *series.latest});
        }
    }

    std::int64_t m_offset = headSize;
    bool m_isDamaged = false;
    std::optional<std::string> m_unfinished; ///< A record whose last chunk has not come yet.
    Findings* m_findings = nullptr;
    WandbNumbers m_numbers;
    HashedByName<Series> m_series;
    std::vector<std::pair<const std::string, Series>*> m_row;
    std::vector<std::pair<std::string, std::string>> m_axes; ///< A name or a pattern, and the name of its axis.
    long long m_rows = 0;
    double m_lastTime = 0;
};

} // namespace

std::unique_ptr<Reader> makeWandbReader()
{
    return std::make_unique<WandbReader>();
}

} // namespace ty::readers
