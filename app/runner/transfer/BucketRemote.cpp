#include "app/runner/transfer/Digest.h"
#include "app/runner/transfer/Remote.h"
#include "app/runner/transfer/Tool.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace ty::runner {
namespace {

/// The remote is described by variables alone, so the user's rclone.conf is not read and no key is written down.
/// Without a credential it is anonymous: rclone never looks for a cloud's metadata service.
run::Variables remoteVariables(const TransferContext& context, const run::Source& source)
{
    const run::Login* login = context.login(source.credential);
    run::Variables settings{{"ENDPOINT", source.endpoint}, {"NO_CHECK_BUCKET", "true"}};
    if (source.kind == "gcs")
        settings.insert(settings.end(), {{"TYPE", "google cloud storage"},
                                         {"BUCKET_POLICY_ONLY", "true"},
                                         {"ANONYMOUS", login ? "false" : "true"},
                                         {"SERVICE_ACCOUNT_CREDENTIALS", login ? login->secret : ""}});
    else
        settings.insert(settings.end(), {{"TYPE", "s3"},
                                         {"PROVIDER", source.endpoint.empty() ? "AWS" : "Other"},
                                         {"REGION", source.region},
                                         {"ACCESS_KEY_ID", login ? login->username : ""},
                                         {"SECRET_ACCESS_KEY", login ? login->secret : ""}});
    run::Variables variables{{"RCLONE_CONFIG", "/dev/null"}};
    for (const auto& [name, value] : settings) {
        if (!value.empty())
            variables.emplace_back("RCLONE_CONFIG_BUCKET_" + name, value);
    }
    return variables;
}

std::string remotePath(const run::Source& source)
{
    return "bucket:" + source.location.substr(source.location.find("://") + 3);
}

/// The cause in one of rclone's messages, without the request ids around it.
std::string bucketCause(const std::string& message)
{
    const auto has = [&message](const char* part) { return message.find(part) != std::string::npos; };
    for (const char* code :
         {"InvalidAccessKeyId", "SignatureDoesNotMatch", "AccessDenied", "Forbidden", "status code: 403"}) {
        if (has(code))
            return std::string("the storage answered ") + code + ", so check the credential";
    }
    if (has("HTTP response to HTTPS client"))
        return "the endpoint does not speak HTTPS, so start it with http://";
    if (has("directory not found") || has("NoSuchBucket"))
        return "there is no such bucket or folder";
    const std::vector<std::string> lines =
        sys::plainLines(message.substr(has("dial tcp") ? message.find("dial tcp") : 0));
    return lines.empty() ? "rclone failed without a word" : lines.front().substr(0, 400);
}

bool continues(std::string_view line)
{
    return std::isdigit(static_cast<unsigned char>(line.front())) == 0; // A new message starts with its date.
}

std::string rclone(const TransferContext& context, const run::Source& source, const std::vector<std::string>& arguments,
                   const std::function<void(std::int64_t)>& copied = {}, const std::string& input = {})
{
    ToolCall call{.arguments = {"rclone", "--use-json-log", "--stats=500ms", "--stats-log-level=NOTICE",
                                "--contimeout=20s", "--timeout=2m", copied ? "--retries=3" : "--retries=1",
                                copied ? "--low-level-retries=5" : "--low-level-retries=2"},
                  .variables = remoteVariables(context, source),
                  .input = input};
    call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
    std::string lastMessage;
    call.listen = [&](std::string_view line) {
        const nlohmann::json record = nlohmann::json::parse(line, nullptr, false);
        if (record.contains("stats") && copied)
            copied(record["stats"].value("bytes", std::int64_t{0}));
        else if (!line.empty() && !record.contains("stats"))
            // In rclone 1.60 the last message is plain text, and may have several lines.
            lastMessage = record.is_object() ? record.value("msg", "") + '\n'
                                             : (continues(line) ? lastMessage : "") + std::string(line) + '\n';
    };
    const ToolResult result = runTool(context.launch, call);
    if (!result)
        throw std::runtime_error(bucketCause(lastMessage));
    return result.output;
}

class BucketRemote : public Remote {
public:
    using Remote::Remote;

    std::string test() const override
    {
        const size_t count = sys::plainLines(rclone(context(), source(), {"lsf", "--", remotePath(source())})).size();
        if (count == 0)
            return "The storage answers. Nothing is at this place yet.";
        return "The storage answers, with " + std::to_string(count) + (count == 1 ? " entry here." : " entries here.");
    }

    bool update(CacheEntry& entry) const override
    {
        context().progress("Listing " + sys::inQuotes(source().name) + '.', -1);
        std::vector<std::string> files = sys::plainLines(rclone(context(), source(),
                                                                {"lsf", "--recursive", "--files-only", "--format=sthp",
                                                                 "--use-server-modtime", "--", remotePath(source())}));
        if (files.empty())
            throw std::runtime_error("there is nothing at " + source().location);
        std::ranges::sort(files);
        std::string version;
        std::int64_t total = 0;
        for (const std::string& file : files) {
            version = shortDigest(version.append(file));
            total += std::strtoll(file.c_str(), nullptr, 10);
        }
        if (version == entry.version())
            return false;

        const fs::path draft = entry.beginDraft();
        if (const auto room = static_cast<std::int64_t>(fs::space(draft).available); total > room)
            throw std::runtime_error("it has " + sys::sizeText(total) + ", and only " + sys::sizeText(room)
                                     + " of the disk is free");
        context().reportBytes(downloading(), 0, total);
        rclone(context(), source(),
               {"copy", "--transfers=16", "--use-server-modtime", "--", remotePath(source()), draft},
               [&](std::int64_t done) { context().reportBytes(downloading(), done, total); });
        entry.publish(version);
        return true;
    }
};

} // namespace

void downloadFromBucket(const TransferContext& context, const run::Source& source, const std::string& folder)
{
    rclone(context, source, {"copy", "--", remotePath(source), folder}, [](std::int64_t) {});
}

void uploadToBucket(const TransferContext& context, const run::Export& what, const ExportListing& listing)
{
    const std::string from = fs::canonical(what.from);
    const auto ignoreProgress = [](std::int64_t) {};
    // A file that is still growing is sent as it was when rclone first saw it.
    const std::string asFirstSeen = "--local-no-check-updated";
    const auto sendListed = [&](const std::vector<fs::path>& files) {
        std::string list;
        for (const fs::path& file : files) {
            if (file.native().find('\n') != std::string::npos)
                throw std::runtime_error("the name of " + sys::inQuotes(file) + " has a line break");
            list += file.native() + '\n';
        }
        if (!list.empty())
            rclone(context, what.to,
                   {"copy", "--copy-links", "--files-from-raw=-", asFirstSeen, "--", from, remotePath(what.to)},
                   ignoreProgress, list);
    };
    if (!fs::is_directory(what.from))
        rclone(context, what.to, {"copyto", asFirstSeen, "--", from, remotePath(what.to) + '/' + what.as},
               ignoreProgress);
    else // The listing leaves out the job's copies of its secret files.
        sendListed(listing.files);
    sendListed(listing.linkedFiles);
}

std::unique_ptr<Remote> bucketRemote(const TransferContext& context, const run::Source& source)
{
    return std::make_unique<BucketRemote>(context, source);
}

} // namespace ty::runner
