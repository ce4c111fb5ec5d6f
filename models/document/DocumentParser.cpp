#include "models/core/Limits.h"
#include "models/core/Text.h"
#include "models/document/Document.h"

#include <QRegularExpression>
#include <QSet>
#include <nlohmann/json.hpp>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <sstream>

namespace ty {
namespace {

/// Leaves a parser's callbacks; never leaves this file.
struct Refusal : std::exception {
    Refusal(int line, const QString& message, ErrorCode code = ErrorCode::Malformed)
        : error(Error::at({{{}, message, line}}, code))
    {
    }
    Error error;
};

QString tooDeep()
{
    return Tr::tr("The document is nested deeper than the limit of %1 levels.").arg(limits::documentDepth);
}

/// Grows the tree from either parser's events, and enforces the limits while it does.
class TreeBuilder {
public:
    void open(DocumentNode::Kind kind, int line, size_t anchor = 0)
    {
        if (m_open.size() >= limits::documentDepth)
            throw Refusal(line, tooDeep(), ErrorCode::TooLarge);
        m_open.push_back({.node = {.kind = kind, .line = line}, .anchor = anchor});
    }

    void close()
    {
        Level level = std::move(m_open.back());
        m_open.pop_back();
        // Keys written in the map itself win over those merged in with `<<`.
        for (DocumentNode& merged : level.merged) {
            if (!level.keys.contains(merged.key)) {
                level.keys.insert(merged.key);
                level.node.children.push_back(std::move(merged));
            }
        }
        charge(1, level.node.line);
        place(std::move(level.node), level.anchor);
    }

    void scalar(DocumentNode::Kind kind, std::string_view text, int line, size_t anchor = 0)
    {
        charge(static_cast<qint64>(text.size()) + 1, line);
        place({.kind = kind, .text = fromUtf8(text), .line = line}, anchor);
    }

    void alias(size_t anchor, int line)
    {
        const auto found = m_anchors.find(anchor);
        if (found == m_anchors.end())
            throw Refusal(line, Tr::tr("This alias refers to itself."));
        chargeCopy(found->second, m_open.size(), line);
        place(found->second, 0);
    }

    DocumentNode take() { return std::exchange(m_root, {}); }

private:
    struct Level {
        DocumentNode node;
        size_t anchor = 0;
        std::optional<DocumentNode> key;
        QSet<QString> keys;
        std::vector<DocumentNode> merged;
    };

    void charge(qint64 bytes, int line)
    {
        m_bytes += bytes;
        if (m_bytes > limits::documentBytes)
            throw Refusal(line,
                          Tr::tr("With its aliases expanded, the document is over the limit of %1.")
                              .arg(formatSize(limits::documentBytes)),
                          ErrorCode::TooLarge);
    }

    void chargeCopy(const DocumentNode& node, size_t depth, int line)
    {
        if (depth > limits::documentDepth)
            throw Refusal(line, tooDeep(), ErrorCode::TooLarge);
        charge(node.text.size() + node.key.size() + 1, line);
        for (const DocumentNode& child : node.children)
            chargeCopy(child, depth + 1, line);
    }

    void place(DocumentNode node, size_t anchor)
    {
        if (anchor != 0)
            m_anchors[anchor] = node;
        if (m_open.empty()) {
            m_root = std::move(node);
            return;
        }
        Level& level = m_open.back();
        if (level.node.kind == DocumentNode::Kind::List) {
            level.node.children.push_back(std::move(node));
        } else if (!level.key) {
            if (!node.isScalar())
                throw Refusal(node.line, Tr::tr("A key must be plain text. Put it in quotation marks."));
            level.key = std::move(node);
        } else {
            node.key = level.key->text;
            node.line = level.key->line;
            level.key.reset();
            addEntry(level, std::move(node));
        }
    }

    /// In `{lr: 0,001}`, YAML sees the value 0 and then a key 001 that has none.
    static bool isRestOfNumber(const DocumentNode& before, const DocumentNode& entry)
    {
        static const QRegularExpression head(R"(^[+-]?\d+(,\d+)*$)");
        static const QRegularExpression tail(R"(^\d+(e[+-]?\d+| ?[A-Za-z]{1,3})?$)");
        return entry.isNull() && entry.line == before.line && before.text.contains(head) && entry.key.contains(tail);
    }

    static void addEntry(Level& level, DocumentNode entry)
    {
        if (entry.key == "<<" && !entry.isScalar()) {
            const std::vector<DocumentNode> sources =
                entry.kind == DocumentNode::Kind::List ? entry.children : std::vector{entry};
            for (const DocumentNode& source : sources)
                level.merged.insert(level.merged.end(), source.children.begin(), source.children.end());
            return;
        }
        if (!level.node.children.empty() && isRestOfNumber(level.node.children.back(), entry)) {
            level.node.children.back().text += ',' + entry.key;
            return;
        }
        if (level.keys.contains(entry.key))
            throw Refusal(entry.line, Tr::tr("The key %1 appears twice.").arg(inQuotes(entry.key)));
        level.keys.insert(entry.key);
        level.node.children.push_back(std::move(entry));
    }

    std::vector<Level> m_open;
    std::map<size_t, DocumentNode> m_anchors;
    DocumentNode m_root;
    qint64 m_bytes = 0;
};

class YamlReader : public YAML::EventHandler {
public:
    explicit YamlReader(const std::string& text) : m_text(text) {}

    DocumentNode read()
    {
        std::istringstream stream(m_text);
        YAML::Parser parser(stream);
        DocumentNode root;
        // yaml-cpp 0.7 yields empty documents without end after a stray comma, so they are counted.
        for (int documents = 0; documents < 100 && parser.HandleNextDocument(*this); ++documents) {
            DocumentNode next = m_tree.take();
            if (next.isNull())
                continue;
            if (!root.isNull())
                throw Refusal(next.line, Tr::tr("A second document starts here. A file holds one job."));
            root = std::move(next);
        }
        return root;
    }

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override
    {
        m_tree.scalar(DocumentNode::Kind::Null, {}, mark.line + 1, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override { m_tree.alias(anchor, mark.line + 1); }
    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& value) override
    {
        m_tree.scalar(DocumentNode::Kind::Text, value, mark.line + 1, anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override
    {
        m_tree.open(DocumentNode::Kind::List, mark.line + 1, anchor);
    }
    void OnSequenceEnd() override { m_tree.close(); }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override
    {
        m_tree.open(DocumentNode::Kind::Map, mark.line + 1, anchor);
    }
    void OnMapEnd() override { m_tree.close(); }

private:
    const std::string& m_text;
    TreeBuilder m_tree;
};

/// YAML is nearly a superset of JSON, but yaml-cpp refuses the surrogate pairs that JSON writers produce.
class JsonReader : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit JsonReader(const std::string& text) : m_text(text), m_stream(text) {}

    std::optional<DocumentNode> read()
    {
        if (!nlohmann::json::sax_parse(m_stream, this, nlohmann::json::input_format_t::json, true, true))
            return std::nullopt;
        return m_tree.take();
    }

    bool null() override { return scalar(DocumentNode::Kind::Null, {}); }
    bool boolean(bool value) override { return scalar(DocumentNode::Kind::Boolean, value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override
    {
        return scalar(DocumentNode::Kind::Number, std::to_string(value));
    }
    bool number_unsigned(number_unsigned_t value) override
    {
        return scalar(DocumentNode::Kind::Number, std::to_string(value));
    }
    bool number_float(number_float_t, const string_t& text) override
    {
        // The lexer hands over its copy with the C locale's decimal mark, which may be a comma.
        string_t typed = text;
        std::ranges::replace(typed, ',', '.');
        return scalar(DocumentNode::Kind::Number, typed);
    }
    bool string(string_t& text) override { return scalar(DocumentNode::Kind::Text, text); }
    bool key(string_t& text) override { return scalar(DocumentNode::Kind::Text, text); }
    bool binary(binary_t&) override { return false; }
    bool start_object(size_t) override { return open(DocumentNode::Kind::Map); }
    bool start_array(size_t) override { return open(DocumentNode::Kind::List); }
    bool end_object() override { return end_array(); }
    bool end_array() override
    {
        m_tree.close();
        return true;
    }
    bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override { return false; }
    int stoppedAtLine() const { return m_line; }

private:
    bool open(DocumentNode::Kind kind)
    {
        m_tree.open(kind, line());
        return true;
    }
    bool scalar(DocumentNode::Kind kind, std::string_view text)
    {
        m_tree.scalar(kind, text, line());
        return true;
    }

    int line()
    {
        const std::streamoff position = m_stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        for (; m_counted + 1 < position; ++m_counted)
            m_line += m_text[m_counted] == '\n' ? 1 : 0;
        return m_line;
    }

    const std::string& m_text;
    std::istringstream m_stream;
    TreeBuilder m_tree;
    std::streamoff m_counted = 0;
    int m_line = 1;
};

/// yaml-cpp misreads or fails obscurely on text that was pasted from a web page or typed with tabs.
std::optional<Error> typingSlip(const QString& text)
{
    const std::initializer_list<std::pair<const char*, QString>> slips{
        {R"(^ *\t\s*[\w-]+:)", Tr::tr("This line is indented with a tab. YAML needs spaces.")},
        {R"(^ *\x{a0}\s*[\w-]+:)", Tr::tr("This line is indented with no-break spaces. YAML needs plain ones.")},
        {R"(^[ -]*[\w-]+:\x{a0})", Tr::tr("The colon is followed by a no-break space. YAML needs a plain one.")},
        {R"(: +\{(output|checkpoints|data\.[^{}]+)\}[^\s,}])",
         Tr::tr("Put a value that starts with “{” in quotation marks.")},
        {"^```", Tr::tr("This line is a Markdown fence. Remove the lines of backticks.")}};
    for (const auto& [pattern, message] : slips) {
        const auto options = QRegularExpression::MultilineOption | QRegularExpression::UseUnicodePropertiesOption;
        if (const qsizetype at = text.indexOf(QRegularExpression(pattern, options)); at >= 0)
            return Error::at({{{}, message, static_cast<int>(text.left(at).count('\n')) + 1}}, ErrorCode::Malformed);
    }
    return std::nullopt;
}

} // namespace

Result<DocumentNode> parseDocument(const QByteArray& bytes)
{
    if (bytes.size() > limits::documentBytes)
        return Error{ErrorCode::TooLarge,
                     Tr::tr("The document is over the limit of %1.").arg(formatSize(limits::documentBytes))};
    QString decoded = TRY(decodeTextFile(bytes));
    const std::string text = decoded.replace("\r\n", "\n").replace('\r', '\n').toStdString();

    try {
        if (std::optional<DocumentNode> json = JsonReader(text).read())
            return std::move(*json);
        return YamlReader(text).read();
    } catch (const Refusal& refusal) {
        return refusal.error;
    } catch (const YAML::DeepRecursion&) {
        return Error{ErrorCode::TooLarge, tooDeep()};
    } catch (const YAML::Exception& exception) {
        QString message = Tr::tr("This is not valid YAML or JSON: %1.").arg(fromUtf8(exception.msg));
        if (exception.msg == YAML::ErrorMsg::MAP_VALUE)
            message += ' ' + Tr::tr("Check the indentation, and put a value that contains “: ” in quotation marks.");
        return typingSlip(decoded).value_or(Error::at({{{}, message, exception.mark.line + 1}}, ErrorCode::Malformed));
    }
}

Result<DocumentNode> parseJson(const QByteArray& bytes)
{
    const QString decoded = TRY(decodeTextFile(bytes));
    const std::string text = decoded.toStdString();
    try {
        JsonReader reader(text);
        if (std::optional<DocumentNode> json = reader.read())
            return std::move(*json);
        return Error{ErrorCode::Malformed,
                     Tr::tr("This is not valid JSON, from line %1 on.").arg(reader.stoppedAtLine())};
    } catch (const Refusal& refusal) {
        return refusal.error;
    }
}

} // namespace ty
