#include "app/runner/transfer/Digest.h"
#include "app/runner/transfer/Remote.h"
#include "app/runner/transfer/Tool.h"
#include "models/archive/Unpack.h"

#include <algorithm>

namespace ty::runner {
namespace {

constexpr const char* etagQuestion = "If-None-Match: ";

/// The last answer among the headers that curl has dumped, which include those of redirects.
class Answer {
public:
    explicit Answer(std::string_view dump)
    {
        for (const std::string& line : sys::plainLines(dump)) {
            if (line.starts_with("HTTP/")) {
                m_status = line.substr(line.find(' ') + 1);
                m_headers.clear();
            } else if (const size_t colon = line.find(": "); colon != std::string::npos) {
                m_headers[sys::lowerCase(line.substr(0, colon))] = line.substr(colon + 2);
            }
        }
    }

    int code() const { return static_cast<int>(std::strtol(m_status.c_str(), nullptr, 10)); }
    std::string header(const std::string& name) const { return m_headers.contains(name) ? m_headers.at(name) : ""; }
    std::int64_t length() const
    {
        return code() == 200 ? std::strtoll(header("content-length").c_str(), nullptr, 10) : 0;
    }

    /// The name that the server gives the file, if that is a harmless one.
    std::string fileName(const std::string& fallback) const
    {
        const std::string text = header("content-disposition");
        const size_t at = text.find("filename=");
        std::string name = at == std::string::npos ? "" : text.substr(at + 9, text.find(';', at) - at - 9);
        std::erase(name, '"');
        return name.empty() || name.size() > 200 || name.front() == '.' || name.find('/') != std::string::npos
                   ? fallback
                   : name;
    }

    /// What tells this file from another at its address. For an ETag it is the header that asks about it. Empty if the
    /// server gives no way to tell.
    std::string version() const
    {
        if (!header("etag").empty())
            return etagQuestion + header("etag");
        return header("last-modified").empty() ? "" : header("last-modified") + ", " + header("content-length");
    }

    [[noreturn]] void fail(const ToolResult& result) const
    {
        if (code() == 401 || code() == 403)
            throw std::runtime_error("the server answered " + m_status + ", so check the credential");
        if (code() >= 400 || result)
            throw std::runtime_error("the server answered " + m_status);
        const std::string complaint = result.complaint();
        throw std::runtime_error(complaint.starts_with("curl: (") ? complaint.substr(complaint.find(')') + 2)
                                                                  : complaint);
    }

private:
    std::string m_status;
    std::map<std::string, std::string> m_headers;
};

std::string curlOption(const std::string& name, const std::string& value)
{
    std::string line = name + " = \"";
    for (const char c : value)
        line += c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
    return line + "\"\n";
}

class HttpRemote : public Remote {
public:
    using Remote::Remote;

    std::string test() const override
    {
        // Not HEAD, which a signed URL refuses. Writing to /dev/full ends the transfer at its first bytes.
        const ToolResult result = runTool(context().launch, curl("-", "/dev/full", {}));
        const Answer answer(result.output);
        if (answer.code() != 200)
            answer.fail(result);
        if (source().unpacks && answer.header("content-type").starts_with("text/html"))
            throw std::runtime_error("the server sends a web page, and not an archive");
        return answer.length() > 0 ? "The file has " + sys::sizeText(answer.length()) + '.' : "The file is there.";
    }

    bool update(CacheEntry& entry) const override
    {
        if (!entry.folder().empty() && !source().checksum.empty())
            return false;
        // Not If-Modified-Since, to which a file that was rolled back to an older date has not changed.
        const bool hasEtag = entry.version().starts_with(etagQuestion);
        if (!entry.folder().empty() && !entry.version().empty() && !hasEtag) {
            const Answer present(runTool(context().launch, curl("-", "/dev/full", {})).output);
            if (present.code() == 200 && present.version() == entry.version())
                return false;
        }
        const fs::path draft = entry.beginDraft();
        const fs::path headers = draft.parent_path() / "headers";
        const fs::path file = draft.parent_path() / "download";
        const auto answer = [&headers] { return Answer(sys::readSmallFile(headers).value_or("")); };

        ToolCall call = curl(headers, file, hasEtag ? entry.version() : "");
        call.listen = [&](std::string_view) {
            context().reportBytes(downloading(), sys::File::openRegular(file).size(), answer().length());
        };
        const ToolResult result = runTool(context().launch, call);
        if (result && answer().code() == 304 && !entry.folder().empty())
            return false;
        if (!result || answer().code() != 200)
            answer().fail(result);

        verify(file);
        const std::string name =
            source().fileName.find('.') == std::string::npos ? answer().fileName(source().fileName) : source().fileName;
        if (source().unpacks || (source().goesByName && run::isArchiveName(name)))
            unpack(file, draft);
        else
            fs::rename(file, draft / name);
        entry.publish(answer().version());
        return true;
    }

private:
    /// The URL and the login go through standard input, where no other user can see them.
    ToolCall curl(const std::string& headers, const std::string& output, const std::string& condition) const
    {
        std::string options = curlOption("url", context().locationOf(source())) + curlOption("dump-header", headers)
                              + curlOption("output", output);
        if (const run::Login* login = context().login(source().credential))
            options += curlOption("header", login->type == "token" ? "Authorization: Bearer " + login->secret
                                                                   : "Authorization: Basic " + login->basic);
        if (!condition.empty())
            options += curlOption("header", condition);
        return {.arguments = {"curl", "--disable", "--config", "-", "--silent", "--show-error", "--fail", "--location",
                              "--globoff", "--proto", "=http,https", "--connect-timeout", "20", "--speed-limit", "1",
                              "--speed-time", "120", "--retry", output == "/dev/full" ? "0" : "2"},
                .input = options};
    }

    void verify(const fs::path& file) const
    {
        const std::string& wanted = source().checksum;
        if (wanted.empty())
            return;
        const auto size = static_cast<std::int64_t>(fs::file_size(file));
        const std::string algorithm = wanted.substr(0, wanted.find(':'));
        const std::string found = algorithm + ':' + digestOfFile(algorithm, file, [&](std::int64_t done) {
                                      context().reportBytes("Checking " + sys::inQuotes(source().name), done, size);
                                  });
        if (found != wanted)
            throw std::runtime_error("its checksum is " + found + ", and " + wanted + " was expected");
    }

    void unpack(const fs::path& file, const fs::path& draft) const
    {
        // Data sets shrink by far less than a hundred times, and an archive bomb by a thousand or more.
        const auto size = static_cast<std::int64_t>(fs::file_size(file));
        const std::int64_t allowed =
            source().unpackLimit > 0 ? source().unpackLimit : std::max<std::int64_t>(256 << 20, size * 100);
        const auto room = static_cast<std::int64_t>(fs::space(draft).available / 20 * 19);
        const std::int64_t bytes = std::min(allowed, room);
        try {
            unpacking::unpack(file, draft, {std::max<std::int64_t>(100'000, bytes / 4096), bytes},
                              [&](std::int64_t done) {
                                  context().reportBytes("Unpacking " + sys::inQuotes(source().name), done, size);
                              });
        } catch (const unpacking::Failure& failure) {
            using enum unpacking::Failure::Kind;
            if (failure.kind == Outside)
                throw std::runtime_error("its entry " + sys::inQuotes(failure.what())
                                         + " leads outside its folder, or is not a file, folder or link");
            if (failure.kind == Unreadable)
                throw std::runtime_error(std::string("the archive could not be unpacked: ") + failure.what());
            throw std::runtime_error("the archive unpacks to more than " + sys::sizeText(bytes)
                                     + (room < allowed
                                            ? ", which is all the room on the disk"
                                            : " or to too many files. If that is right, raise its unpackLimit"));
        }
        fs::remove_all(draft / "__MACOSX"); // Finder's notes, which a script would take for one more class.
    }
};

} // namespace

std::unique_ptr<Remote> httpRemote(const TransferContext& context, const run::Source& source)
{
    return std::make_unique<HttpRemote>(context, source);
}

} // namespace ty::runner
