#pragma once

#include "models/readers/Reader.h"

#include <functional>
#include <set>
#include <tuple>

namespace ty::readers {

/// Tells whether a file has only grown since.
struct FileMark {
    std::int64_t size = 0;
    std::string head;
    std::string tail;

    static FileMark of(const OpenFile& file);
    /// Of a regular file. Otherwise that of an empty one.
    static FileMark of(const std::string& path);
    bool isContinuedBy(const OpenFile& file) const;
};

/// Follows files of results. None of them is kept open, since a script on NFS could then not remove its folder.
class Extraction {
public:
    /// Like open(2).
    using Opener = std::function<int(const std::string& path, int flags)>;
    using Sink = std::function<void(const Findings&)>;

    struct Source {
        std::string path;
        std::string folder; ///< The name of the file's folder, as a run.
        RunFilter filter;
        FileMark earlier; ///< What an earlier run left in the file is skipped.
        Opener open;
    };

    /// A file that is known already, or that no reader takes, is ignored.
    void add(Source source);
    /// Gives `sink` all that is new.
    void update(const Sink& sink);
    /// The same, when the files' writers have ended.
    void finish(const Sink& sink);

private:
    struct Followed {
        Source source;
        std::unique_ptr<Reader> reader;
        FileMark mark;
        std::tuple<std::int64_t, std::int64_t, std::int64_t> version; ///< Its inode, size and time, when last read.
        int reading = 0;                                              ///< Counts the readers of all files.
    };
    /// The ends of what has been given of one curve.
    struct Given {
        CurvePoint first;
        long long lastStep = 0;
        bool isRepeating = false;
        int reading = 0; ///< The one that it was last given by.
    };

    void read(Followed& followed, const Sink& sink, bool isLast);
    void give(const Followed& followed, FindingsOfFile& findings, const Sink& sink);

    int m_readings = 0;
    std::deque<Followed> m_files;
    std::set<std::string> m_paths;
    std::map<std::tuple<CurveSource, std::string, std::string>, Given> m_given; ///< By source, run and tag.
};

/// Names a folder as TensorBoard would, had it been started in the first of `roots` that holds the folder.
class RunNames {
public:
    /// Nothing if it is below none of them.
    std::optional<std::string> of(const std::string& folder, const std::vector<std::string>& roots);

private:
    std::map<std::string, std::string> m_names; ///< By folder.
};

} // namespace ty::readers
