#include "models/readers/LineScanner.h"
#include "models/readers/Table.h"
#include "models/readers/Words.h"

#include <algorithm>

namespace ty::readers {
namespace {

std::vector<std::string> cellsOf(std::string_view line, char separator)
{
    std::vector<std::string> cells(1);
    bool isQuoted = false;
    for (size_t at = 0; at < line.size(); ++at) {
        if (isQuoted && line.substr(at, 2) == "\"\"")
            cells.back() += line[++at];
        else if (line[at] == '"')
            isQuoted = !isQuoted;
        else if (line[at] == separator && !isQuoted)
            cells.emplace_back();
        else
            cells.back() += line[at];
    }
    for (std::string& cell : cells)
        cell = std::string(trimmed(cell));
    return cells;
}

class CsvReader : public LineScanner {
public:
    void finish(const OpenFile& file, FindingsOfFile& findings) override
    {
        LineScanner::finish(file, findings);
        if (m_rows == 1 && !m_table.hasCurves())
            m_table.takeFinalValues(m_row, findings);
    }

private:
    void takeLine(std::string_view line, const OpenFile& file, FindingsOfFile& findings) override
    {
        if (line.starts_with('#'))
            return;
        if (m_row.empty()) {
            m_separator =
                std::ranges::max({',', '\t', ';'}, {}, [line](char c) { return std::ranges::count(line, c); });
            for (std::string& name : cellsOf(line, m_separator))
                m_row.emplace_back(std::move(name), "");
            return;
        }
        std::vector<std::string> cells = cellsOf(line, m_separator);
        if (cells.size() != m_row.size()) // A row that was cut off could end in half a number.
            return;
        for (size_t i = 0; i < cells.size(); ++i) {
            if (m_separator == ';')
                std::ranges::replace(cells[i], ',', '.');
            if (cells[i].ends_with('%'))
                cells[i].pop_back();
            // As a script writes a tensor that it has not turned into a number.
            if (constexpr std::string_view tensor = "tensor("; cells[i].starts_with(tensor))
                cells[i] = cells[i].substr(tensor.size(), cells[i].find_first_of(",)") - tensor.size());
            m_row[i].second = std::move(cells[i]);
        }
        ++m_rows;
        if (!m_table.take(m_row, file, findings))
            abandon();
    }

    char m_separator = ',';
    Table::Row m_row; ///< The header's names, with the latest texts.
    long long m_rows = 0;
    Table m_table;
};

} // namespace

std::unique_ptr<Reader> makeCsvReader()
{
    return std::make_unique<CsvReader>();
}

} // namespace ty::readers
