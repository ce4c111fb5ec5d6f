#include "models/readers/Json.h"
#include "models/readers/LineScanner.h"
#include "models/readers/Table.h"
#include "models/readers/Words.h"

namespace ty::readers {
namespace {

/// Keras's history has a list for each metric, with a value for each epoch.
nlohmann::json rowsOfColumns(const nlohmann::json& columns)
{
    nlohmann::json rows = nlohmann::json::array();
    for (const auto& [name, values] : columns.items()) {
        for (size_t i = 0; values.is_array() && i < values.size(); ++i) {
            if (rows[i].is_null())
                rows[i]["epoch"] = i + 1;
            rows[i][name] = values[i];
        }
    }
    return rows;
}

void takeDocument(const nlohmann::json& document, const OpenFile& file, FindingsOfFile& findings)
{
    const bool isTrainerState = document.contains("log_history");
    Table table(isTrainerState ? CurveSource::TrainerState : CurveSource::Table);
    const auto takeRows = [&](const nlohmann::json& rows) {
        for (const nlohmann::json& row : rows) {
            if (!row.is_object() || !table.take(leavesOf(row), file, findings))
                return;
        }
    };
    if (isTrainerState) {
        takeRows(document["log_history"]);
    } else if (document.is_array()) {
        takeRows(document);
    } else if (document.is_object()) {
        // In a file of results, such lists are often by class or by fold.
        if (const std::string name = inLowerCase(fileNameOf(findings.path())); name.find("result") == std::string::npos)
            takeRows(rowsOfColumns(document));
        table.takeFinalValues(leavesOf(document), findings);
    }
}

/// A file has an object on each line, or is one document. Its first line tells.
class JsonReader : public LineScanner {
public:
    Writing writing() const override { return m_hasLines ? Writing::Appended : Writing::Rewritten; }

    bool read(const OpenFile& file, FindingsOfFile& findings) override
    {
        constexpr std::int64_t largestDocument = 64 << 20;
        if (m_hasLines)
            return LineScanner::read(file, findings);
        const std::string head = file.read(0, 64 << 10);
        const size_t lineEnd = head.find('\n', head.find('{'));
        m_hasLines = lineEnd < head.size() - 1 && parseJson(head.substr(0, lineEnd)).is_object();
        m_hasLines |= findings.path().ends_with(".jsonl");
        if (m_hasLines)
            return LineScanner::read(file, findings);
        if (file.size > largestDocument || head.find_first_of("{[") > 8)
            return false;
        const nlohmann::json document = parseJson(file.read(0, file.size));
        // One line with a place in the training is the first of many.
        if (lineEnd >= head.size() - 1 && !findings.path().ends_with("results.json")
            && m_table.take(leavesOf(document), file, findings) && m_table.hasCurves())
            return false;
        takeDocument(document, file, findings);
        return false;
    }

    void finish(const OpenFile& file, FindingsOfFile& findings) override
    {
        if (m_hasLines)
            LineScanner::finish(file, findings);
    }

private:
    void takeLine(std::string_view line, const OpenFile& file, FindingsOfFile& findings) override
    {
        if (!m_table.take(leavesOf(parseJson(line)), file, findings))
            abandon();
    }

    bool m_hasLines = false;
    Table m_table;
};

} // namespace

std::unique_ptr<Reader> makeJsonReader()
{
    return std::make_unique<JsonReader>();
}

} // namespace ty::readers
