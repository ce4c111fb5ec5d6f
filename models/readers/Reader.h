#pragma once

#include "models/readers/Findings.h"

#include <memory>

// Reads what training libraries write. This folder is free of Qt, since the static runner uses it.
namespace ty::readers {

/// An open file, up to the size that it had when it was looked at.
struct OpenFile {
    int fd = -1;
    std::int64_t size = 0;
    double modifiedAt = 0; ///< Seconds since 1970.

    /// Up to `length` bytes, which lie in `buffer`.
    std::string_view read(std::int64_t offset, std::int64_t length, std::string& buffer) const;
    std::string read(std::int64_t offset, std::int64_t length) const;
};

/// Follows one file.
class Reader {
public:
    enum class Writing {
        Appended,  ///< If earlier bytes change, the file is another one and gets a new reader.
        Rewritten, ///< Each change gets a new reader.
        Database,  ///< The reader finds out what is new.
    };

    /// About as many bytes as one call of read() takes in, so that no file is ever in memory whole.
    static constexpr std::int64_t portion = 8 << 20;

    virtual ~Reader() = default;
    virtual Writing writing() const { return Writing::Appended; }
    /// Adds what is new and whole. Returns whether there is more to read at once.
    virtual bool read(const OpenFile& file, FindingsOfFile& findings) = 0;
    /// The file will not grow, so a last line without an end counts.
    virtual void finish(const OpenFile& /*file*/, FindingsOfFile& /*findings*/) {}
};

/// Which of a database's runs to read. By default, all.
struct RunFilter {
    std::string job;          ///< Only the runs whose tag `jobTag` has this value.
    std::int64_t sinceMs = 0; ///< Only what was logged from then on.

    static constexpr const char* jobTag = "trainyard.job";
};

std::unique_ptr<Reader> makeEventReader();
std::unique_ptr<Reader> makeWandbReader();
std::unique_ptr<Reader> makeVisualDlReader();
std::unique_ptr<Reader> makeMlflowDatabaseReader(RunFilter filter);
/// Null unless the path is that of a metric, a parameter or the description of a run below `mlruns`.
std::unique_ptr<Reader> makeMlflowFileReader(const std::string& path);
std::unique_ptr<Reader> makeCsvReader();
/// For JSON lines, `trainer_state.json`, a history and final values.
std::unique_ptr<Reader> makeJsonReader();
/// For parameters in YAML or JSON.
std::unique_ptr<Reader> makeSettingsReader();

/// By the file's name alone. Null if such a file holds no results.
std::unique_ptr<Reader> readerFor(const std::string& path, const RunFilter& filter = {});
bool isEventFile(std::string_view path);

} // namespace ty::readers
