#pragma once

#include "models/core/Paths.h"

#include <variant>

namespace ty {

/// A folder as a job file may name it, until withAbsolutePaths() has made it a LocalPath.
struct RelativeFolder {
    QString path;
};

struct GitRepository {
    QString url;
    QString ref; ///< A branch, a tag or a commit. Empty for the default branch.
};

/// A folder of one of the library's data sources.
struct FolderInData {
    QString path; ///< The source's name, and then the folder in it.
};

/// A script that ships with Trainyard.
struct BuiltInCode {
    QString name;
};

/// Where a job's code comes from.
class Code {
public:
    Code() = default;
    /// As a job file has it: a folder, a git URL, `data://SOURCE/FOLDER` or `builtin:NAME`.
    Code(const QString& text);

    const QString& text() const { return m_text; }
    bool isEmpty() const { return m_text.isEmpty(); }
    /// Null if the code is of another kind.
    template <class Kind>
    const Kind* as() const
    {
        return std::get_if<Kind>(&m_source);
    }
    /// The absolute path of a folder on the submitter's computer. Empty for all other code.
    QString folder() const { return as<LocalPath>() ? m_text : QString(); }
    /// Whether it is a folder on the submitter's computer, by an absolute path or a relative one.
    bool isFolder() const { return as<LocalPath>() || as<RelativeFolder>(); }
    bool operator==(const Code& other) const { return m_text == other.m_text; }

private:
    QString m_text;
    std::variant<std::monostate, LocalPath, RelativeFolder, GitRepository, FolderInData, BuiltInCode> m_source;
};

} // namespace ty
