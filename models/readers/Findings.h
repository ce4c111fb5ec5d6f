#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace ty {

struct CurvePoint {
    long long step = 0;
    double wallTime = 0; ///< Seconds since 1970.
    double value = 0;    ///< May be NaN or infinite.
};

/// Where curves come from. If several have the same metric, the first of them counts. Stores hold these numbers.
enum class CurveSource { None, EventFiles, Wandb, Mlflow, TrainerState, Table, VisualDl, Log };

namespace readers {

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

struct TextHash : std::hash<std::string_view> {
    using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name.
};
/// For a name that is looked up at every point.
template <class Value>
using HashedByName = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

/// What is new of one run in one file.
struct Findings {
    CurveSource source = CurveSource::None;
    std::string path;
    std::string run;   ///< The id that a tracker gave it, or else a folder.
    std::string title; ///< The name that a tracker gave it.
    /// A step that comes again replaces itself and all later ones.
    ByName<std::vector<CurvePoint>> curves;
    ByName<double> finalValues;
    ByName<std::string> parameters;
    ByName<std::string> provenance;
    std::string warning;
    std::optional<int> exitCode;

    /// The list to add a tag's points to. It stays in its place.
    std::vector<CurvePoint>& curve(std::string_view tag);
    /// Longer lists and values than a person would read are cut.
    void addParameter(const std::string& name, std::string_view value);
    bool isEmpty() const;
};

/// Collects the findings of one reading of a file.
class FindingsOfFile {
public:
    FindingsOfFile(std::string path, std::string folder) : m_path(std::move(path)), m_folder(std::move(folder)) {}

    const std::string& path() const { return m_path; }
    /// The name of the file's folder, as a run.
    const std::string& folder() const { return m_folder; }
    Findings& of(CurveSource source, std::string_view run);
    std::deque<Findings>& all() { return m_all; }

private:
    std::string m_path;
    std::string m_folder;
    std::deque<Findings> m_all;
};

} // namespace readers
} // namespace ty
