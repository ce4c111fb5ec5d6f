#include "app/runner/kubernetes/FinalDump.h"

#include "app/common/protocol/Frames.h"
#include "app/common/protocol/RunFolder.h"
#include "app/common/system/File.h"
#include "app/common/system/Text.h"

#include <nettle/base64.h>
#include <zlib.h>

#include <netinet/in.h>
#include <set>
#include <sys/stat.h>

namespace ty::runner {
namespace {

constexpr std::int64_t mostPlainBytes = 48 << 20;
constexpr size_t mostPackedBytes = 6 << 20;

struct Unfetched {
    std::string path;
    bool isLog = false;
    std::int64_t offset = 0;
    std::int64_t size = 0;
    std::int64_t modifiedMs = 0;
};

std::vector<Unfetched> unfetchedOf(const run::PodPlan& plan)
{
    run::Fetched fetched = run::read<run::Fetched>(run::pod::fetched).value_or(run::Fetched{});
    std::vector<Unfetched> files;
    std::set<std::string> seen;
    const auto add = [&](const std::string& path, bool isLog = false) {
        if (struct stat status = {}; seen.insert(path).second && ::stat(path.c_str(), &status) == 0)
            files.push_back({path, isLog, std::min<std::int64_t>(fetched[path], status.st_size), status.st_size,
                             sys::modifiedMsOf(status)});
    };

    for (int attempt = plan.launch.attempt; attempt <= plan.launch.attempt + plan.launch.restartsLeft; ++attempt) {
        const run::RunFolder folder = run::RunFolder{plan.folder}.inAttempt(attempt);
        for (const std::string& path : {folder.result(), folder.claim(), folder.events(), folder.exit(),
                                        folder.logTimes(), folder.samples(), folder.store(), folder.eventFiles()})
            add(path);
        add(folder.log(), true);
        for (const std::string& path : sys::split(sys::readSmallFile(folder.eventFiles()).value_or(""), '\0'))
            add(path);
    }
    return files;
}

/// A log keeps its end, which tells most. Any other file is only readable from its start.
std::string bytesOf(const Unfetched& unfetched, std::int64_t most)
{
    const sys::File file = sys::File::openRegular(unfetched.path);
    const std::int64_t head = run::pod::longestFetch;
    const std::int64_t skipped = unfetched.size - unfetched.offset - head - most;
    if (!unfetched.isLog || skipped <= 0)
        return file.readAt(unfetched.offset,
                           std::min(unfetched.size - unfetched.offset, (unfetched.isLog ? head : 0) + most));
    return file.readAt(unfetched.offset, head) + "\n[Trainyard: a gap. " + std::to_string(skipped)
           + " bytes were not fetched before the pod ended.]\n" + file.readAt(unfetched.size - most, most);
}

/// Nothing if it is too large.
std::optional<std::string> pack(const std::vector<Unfetched>& files, std::int64_t mostOfEach)
{
    std::int64_t total = 0;
    for (const Unfetched& file : files)
        total += std::min(file.size - file.offset, mostOfEach);
    if (total >= mostPlainBytes)
        return std::nullopt;
    std::string plain;
    for (const Unfetched& file : files) {
        plain += run::encodeFrame(run::Channel::Input, std::to_string(file.offset) + ' '
                                                           + std::to_string(file.modifiedMs) + ' ' + file.path);
        plain += run::encodeFrame(run::Channel::Output, bytesOf(file, mostOfEach));
    }

    const std::uint32_t size = htonl(plain.size());
    std::vector<unsigned char> packed(sizeof size + mostPackedBytes);
    std::copy_n(reinterpret_cast<const unsigned char*>(&size), sizeof size, packed.begin());
    uLongf length = mostPackedBytes;
    if (::compress(&packed[sizeof size], &length, reinterpret_cast<const Bytef*>(plain.data()), plain.size()) != Z_OK)
        return std::nullopt;
    std::string text(BASE64_ENCODE_RAW_LENGTH(sizeof size + length), ' ');
    ::base64_encode_raw(text.data(), sizeof size + length, packed.data());
    return std::string(run::pod::finalDumpMark) + text + '\n';
}

} // namespace

std::optional<std::string> finalDumpOf(const run::PodPlan& plan, bool mayCut)
{
    const std::vector<Unfetched> files = unfetchedOf(plan);
    std::optional<std::string> line = pack(files, mostPlainBytes);
    for (std::int64_t most = mostPlainBytes / 2; !line && mayCut && most >= (64 << 10); most /= 2)
        line = pack(files, most);
    return line;
}

} // namespace ty::runner
