#pragma once

#include "app/common/system/Text.h"
#include "app/runner/transfer/Cache.h"
#include "app/runner/transfer/ExportListing.h"

#include <memory>

namespace ty::runner {

/// A source that is not a folder of this computer. Each function throws the cause when it fails.
class Remote {
public:
    static std::unique_ptr<Remote> of(const TransferContext& context, const run::Source& source);

    Remote(const TransferContext& context, const run::Source& source) : m_context(context), m_source(source) {}
    virtual ~Remote() = default;

    /// Reaches the source without downloading it, and says what is there.
    virtual std::string test() const = 0;
    /// Brings the entry up to date. Returns whether anything had to be downloaded.
    virtual bool update(CacheEntry& entry) const = 0;

protected:
    const TransferContext& context() const { return m_context; }
    const run::Source& source() const { return m_source; }
    std::string downloading() const { return "Downloading " + sys::inQuotes(m_source.name); }

private:
    const TransferContext& m_context;
    const run::Source& m_source;
};

std::unique_ptr<Remote> httpRemote(const TransferContext& context, const run::Source& source);
std::unique_ptr<Remote> gitRemote(const TransferContext& context, const run::Source& source);
std::unique_ptr<Remote> bucketRemote(const TransferContext& context, const run::Source& source);

/// Puts a repository's files into `folder`, without its history. Returns the commit.
std::string checkOut(const TransferContext& context, const run::Source& source, const std::filesystem::path& folder);
/// An empty source is not an error.
void downloadFromBucket(const TransferContext& context, const run::Source& source, const std::string& folder);
/// Copies what is new or changed, and deletes nothing. It follows only the links that `listing` follows.
void uploadToBucket(const TransferContext& context, const run::Export& what, const ExportListing& listing);

inline std::unique_ptr<Remote> Remote::of(const TransferContext& context, const run::Source& source)
{
    if (source.kind == "http")
        return httpRemote(context, source);
    if (source.kind == "git")
        return gitRemote(context, source);
    return bucketRemote(context, source);
}

} // namespace ty::runner
