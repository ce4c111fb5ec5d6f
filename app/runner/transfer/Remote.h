#pragma once

#include "app/common/system/Text.h"
#include "app/runner/transfer/Cache.h"

#include <memory>

namespace ty::runner {

/// A source that is not a folder of this computer. Each function throws the cause when it fails.
class Remote {
public:
    static std::unique_ptr<Remote> of(const Errand& errand, const run::Source& source);

    Remote(const Errand& errand, const run::Source& source) : m_errand(errand), m_source(source) {}
    virtual ~Remote() = default;

    /// Reaches the source without downloading it, and says what is there.
    virtual std::string test() const = 0;
    /// Brings the entry up to date. Returns whether anything had to be downloaded.
    virtual bool update(CacheEntry& entry) const = 0;

protected:
    const Errand& errand() const { return m_errand; }
    const run::Source& source() const { return m_source; }
    std::string downloading() const { return "Downloading " + sys::inQuotes(m_source.name); }

private:
    const Errand& m_errand;
    const run::Source& m_source;
};

std::unique_ptr<Remote> httpRemote(const Errand& errand, const run::Source& source);
std::unique_ptr<Remote> gitRemote(const Errand& errand, const run::Source& source);
std::unique_ptr<Remote> bucketRemote(const Errand& errand, const run::Source& source);

/// Puts a repository's files into `folder`, without its history. Returns the commit.
std::string checkOut(const Errand& errand, const run::Source& source, const std::filesystem::path& folder);
/// Nothing there is no failure.
void downloadFromBucket(const Errand& errand, const run::Source& source, const std::string& folder);
/// Copies what is new or changed, and deletes nothing. It follows only the links on the way to `linkedFiles`.
void uploadToBucket(const Errand& errand, const run::Export& what,
                    const std::vector<std::filesystem::path>& linkedFiles);

inline std::unique_ptr<Remote> Remote::of(const Errand& errand, const run::Source& source)
{
    return (source.kind == "http" ? httpRemote : source.kind == "git" ? gitRemote : bucketRemote)(errand, source);
}

} // namespace ty::runner
