#pragma once

#include "models/snapshot/CodeFolder.h"
#include "models/snapshot/GitRecord.h"
#include "models/snapshot/IgnoreRules.h"
#include "models/snapshot/SecretFiles.h"
#include "models/snapshot/Weighing.h"

#include <unordered_set>

namespace ty {

/// One pass through a project, which decides for each entry whether it is copied, linked or left out. It stops once
/// it has more than a snapshot may. Throws a filesystem_error if the project itself cannot be read.
class CodeWalk {
public:
    CodeWalk(const CodeFolder& code, StillWanted isWanted);

    std::vector<CodeEntry> entries;
    QList<BulkyEntry> linked;
    std::vector<std::pair<std::filesystem::path, GitRecord>> repositories;
    bool wasCancelled = false;

private:
    /// A folder that is being copied.
    struct Place {
        std::filesystem::path path;
        std::filesystem::path source; ///< Has no link in it.
        FolderRole role = FolderRole::Code;
        IgnoreRules leftOut;
        bool isSmall = false; ///< It has been weighed, and nothing in it is large.
    };

    /// An entry that is linked if it is large, or if it and its like are large together.
    struct Candidate {
        CodeEntry entry;
        Weight weight;
        bool isData = false;
    };

    void takeNamed(const Place& top);
    void visit(Place place);
    void noteRepository(const Place& place);
    /// Takes the entry, or passes it over, or adds it to `candidates`.
    void sortOut(const Place& place, const std::filesystem::path& name, std::vector<Candidate>& candidates);
    std::optional<CodeEntry> resolveLink(const Place& place, const std::filesystem::path& name);
    void sortOutFolder(const Place& place, const CodeEntry& folder, std::vector<Candidate>& candidates);
    void sortOutFile(const Place& place, CodeEntry file, std::vector<Candidate>& candidates);
    void settle(const Place& place, std::vector<Candidate> candidates);
    void copy(const Place& place, const CodeEntry& entry, bool isSmall);
    void link(const CodeEntry& entry, std::optional<BulkyEntry::Kind> kind);
    void linkExcessSecrets();

    FolderRole roleOf(const Place& place, const CodeEntry& folder) const;
    Weight largestCopied(FolderRole role) const;
    bool mustStayAtHome(const CodeEntry& entry) const;
    bool isIgnoredByGit(const CodeEntry& entry) const;
    bool mustStop();

    const CodeFolder& m_code;
    std::filesystem::path m_root;
    StillWanted m_isWanted;
    std::unordered_set<std::string> m_askedFor; ///< What git tracks or the command names, and the folders above.
    std::unordered_set<std::string> m_withTrackedCode;
    std::unordered_set<std::string> m_entered; ///< Folders that must be the job's own.
    std::vector<std::filesystem::path> m_openFolders;
};

QList<ProjectFile> projectFilesOf(const std::vector<CodeEntry>& entries);

} // namespace ty
