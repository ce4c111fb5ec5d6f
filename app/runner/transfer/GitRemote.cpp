#include "app/runner/transfer/Remote.h"
#include "app/runner/transfer/Tool.h"

namespace ty::runner {
namespace {

ToolResult tryGit(const TransferContext& context, const run::Source& source, const std::vector<std::string>& arguments)
{
    ToolCall call{.arguments = {"git", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120"},
                  .variables = {{"GIT_TERMINAL_PROMPT", "0"}, {"LC_ALL", "C"}}};
    call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
    if (const run::Login* login = context.login(source.credential)) {
        // For this host only, since a submodule may lie elsewhere.
        const std::string origin = source.location.substr(0, source.location.find('/', source.location.find("//") + 2));
        call.variables.insert(call.variables.end(), {{"GIT_CONFIG_COUNT", "1"},
                                                     {"GIT_CONFIG_KEY_0", "http." + origin + "/.extraHeader"},
                                                     {"GIT_CONFIG_VALUE_0", "Authorization: Basic " + login->basic}});
    }
    call.listen = [&](std::string_view line) {
        if (constexpr std::string_view lead = "Receiving objects:"; line.starts_with(lead)) {
            const long percent = std::strtol(std::string(line.substr(lead.size())).c_str(), nullptr, 10);
            context.progress("Cloning " + sys::inQuotes(source.name) + ": " + std::to_string(percent) + " %.",
                             static_cast<double>(percent) / 100);
        }
    };
    return runTool(context.launch, call);
}

std::string git(const TransferContext& context, const run::Source& source, const std::vector<std::string>& arguments)
{
    const ToolResult result = tryGit(context, source, arguments);
    if (const std::string complaint = result.complaint(); !result)
        throw std::runtime_error(complaint.starts_with("could not read Username")
                                     ? "the repository does not exist, or needs a credential that lets you in"
                                     : complaint);
    return result.output;
}

/// The first file that is only what Git LFS leaves in the place of one that it has not fetched.
std::optional<fs::path> lfsPointerIn(const fs::path& folder)
{
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_symlink() || !entry.is_regular_file() || entry.file_size() > 400)
            continue;
        const std::string text = sys::readSmallFile(entry.path()).value_or("");
        if (text.starts_with("version https://git-lfs.github.com/spec/v1") && text.find("oid sha256:") != text.npos)
            return entry.path().lexically_relative(folder);
    }
    return std::nullopt;
}

/// A checkout fetches them only where Git LFS is both installed and set up for the user.
void fetchLargeFiles(const TransferContext& context, const run::Source& source, const fs::path& folder)
{
    if (!lfsPointerIn(folder))
        return;
    const bool hasLfs = bool(tryGit(context, source, {"-C", folder, "lfs", "install", "--local"}));
    std::string cause = "Install git-lfs, which fetches it";
    if (hasLfs)
        cause = tryGit(context, source, {"-C", folder, "lfs", "pull"}).complaint();
    if (const std::optional<fs::path> pointer = lfsPointerIn(folder))
        throw std::runtime_error(sys::inQuotes(*pointer) + " is only a Git LFS pointer, and not the file. " + cause);
}

bool mayBeCommit(const std::string& ref)
{
    return ref.size() >= 7 && ref.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

class GitRemote : public Remote {
public:
    using Remote::Remote;

    std::string test() const override
    {
        const std::string commit = head();
        return commit == source().ref
                   ? "The repository is there. Whether it has the commit shows only when a job clones it."
                   : "The repository is at " + commit.substr(0, 10) + '.';
    }

    bool update(CacheEntry& entry) const override
    {
        const std::string version =
            entry.version() == source().ref && mayBeCommit(source().ref) ? source().ref : head();
        if (version == entry.version())
            return false;
        const std::string commit = checkOut(context(), source(), entry.beginDraft());
        context().note(run::EventType::Notice, sys::inQuotes(source().name) + " is at the commit " + commit + '.');
        entry.publish(version);
        return true;
    }

private:
    /// What the branch or the tag stands for now. A commit stands for itself.
    std::string head() const
    {
        const std::string ref = source().ref.empty() ? "HEAD" : source().ref;
        for (const std::string& line :
             sys::plainLines(git(context(), source(), {"ls-remote", "--", source().location, ref}))) {
            const std::string name = line.substr(line.find('\t') + 1);
            if (name == ref || name == "refs/heads/" + ref || name == "refs/tags/" + ref)
                return line.substr(0, line.find('\t'));
        }
        if (!mayBeCommit(ref))
            throw std::runtime_error("the repository has no branch or tag " + sys::inQuotes(ref));
        return ref;
    }
};

} // namespace

std::string checkOut(const TransferContext& context, const run::Source& source, const fs::path& folder)
{
    context.progress("Cloning " + sys::inQuotes(source.name) + '.', -1);
    const std::string ref = source.ref.empty() ? "HEAD" : source.ref;
    git(context, source, {"init", "--quiet", "--template=", folder});
    git(context, source, {"-C", folder, "remote", "add", "--", "origin", source.location});
    // A plain web server cannot give a shallow copy, and no server gives a commit by the start of its id.
    std::string wanted = "FETCH_HEAD";
    if (!tryGit(context, source, {"-C", folder, "fetch", "--progress", "--depth=1", "--", "origin", ref})) {
        wanted = mayBeCommit(ref) ? ref : wanted;
        git(context, source,
            {"-C", folder, "fetch", "--progress", "--", "origin", mayBeCommit(ref) ? "+refs/*:refs/all/*" : ref});
    }
    const ToolResult commit = tryGit(context, source, {"-C", folder, "rev-parse", "--verify", wanted + "^{commit}"});
    if (!commit)
        throw std::runtime_error("the repository has no commit " + sys::inQuotes(ref));
    git(context, source, {"-C", folder, "checkout", "--quiet", "--detach", sys::plainLines(commit.output).at(0)});
    if (fs::exists(folder / ".gitmodules"))
        git(context, source, {"-C", folder, "submodule", "update", "--init", "--recursive", "--progress"});
    fetchLargeFiles(context, source, folder);
    fs::remove_all(folder / ".git");
    return sys::plainLines(commit.output).at(0);
}

std::unique_ptr<Remote> gitRemote(const TransferContext& context, const run::Source& source)
{
    return std::make_unique<GitRemote>(context, source);
}

} // namespace ty::runner
