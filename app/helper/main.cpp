// The one part of Trainyard that runs as root. It becomes a member's account, and then the runner beside it. It is
// installed set-user-ID, and only the server's group may execute it.

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace {

/// Only root can put an account into this group, so neither a server nor its admins can reach any other.
constexpr const char* memberGroup = "trainyard-members";
constexpr uid_t firstUser = 1000;
constexpr uid_t nobody = 65534;

int refuse(const std::string& reason)
{
    std::fprintf(stderr, "%s\n", reason.c_str());
    return 126;
}

std::vector<gid_t> groupsOf(const passwd& account)
{
    std::vector<gid_t> groups(65536);
    int count = static_cast<int>(groups.size());
    groups.resize(::getgrouplist(account.pw_name, account.pw_gid, groups.data(), &count) < 0 ? 0 : count);
    return groups;
}

/// `arguments` begin with the runner and end with a null. It returns only on a failure.
int runAs(uid_t user, gid_t primary, const std::vector<gid_t>& groups, char** arguments)
{
    const std::string who = "The account " + std::to_string(user);
    if (::setgroups(groups.size(), groups.data()) != 0 || ::setresgid(primary, primary, primary) != 0
        || ::setresuid(user, user, user) != 0 || ::setuid(0) == 0)
        return refuse(who + " could not be taken on.");
    ::closefrom(STDERR_FILENO + 1);
    ::setsid(); // Away from any terminal that the server has.
    ::umask(022);
    std::string path = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    ::execve(arguments[0], arguments, std::array<char*, 2>{path.data(), nullptr}.data());
    return refuse(who + " cannot run " + arguments[0] + '.');
}

bool isOrdinary(uid_t user)
{
    return user >= firstUser && user != nobody && user != ::getuid();
}

/// Needs no account, and no consent beyond this: the folder's owner has made it among the caller's jobs. All that it
/// can do is end the processes that the folder names.
int endJob(std::string runner, const char* folder, char* how)
{
    struct stat job = {};
    struct stat jobs = {};
    if (::chdir(folder) != 0 || ::stat(".", &job) != 0 || ::stat("..", &jobs) != 0 || jobs.st_uid != ::getuid()
        || (jobs.st_mode & 07777) != 01733 || (job.st_mode & 077) != 0 || !isOrdinary(job.st_uid) || job.st_gid == 0)
        return refuse("That is not the folder of one of this server's jobs.");
    std::string verb = "end";
    std::string here = ".";
    return runAs(job.st_uid, job.st_gid, {},
                 std::array<char*, 5>{runner.data(), verb.data(), here.data(), how, nullptr}.data());
}

} // namespace

int main(int argc, char** argv)
{
    if (argc < 3)
        return refuse(
            "trainyard-helper ACCOUNT ARGUMENT... runs trainyard-runner as that account. The server calls it.");
    struct stat own = {};
    std::error_code error;
    const std::string runner =
        std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("trainyard-runner");
    if (error || ::stat("/proc/self/exe", &own) != 0 || ::geteuid() != 0 || (own.st_mode & 07027) != S_ISUID)
        return refuse("trainyard-helper must belong to root and the server's group, with the mode 4750.");

    if (argc == 4 && std::string_view(argv[1]) == "--end")
        return endJob(runner, argv[2], argv[3]);

    const group* members = ::getgrnam(memberGroup);
    if (!members)
        return refuse(std::string("There is no Unix group ") + memberGroup + '.');
    const gid_t consent = members->gr_gid;
    const std::string name = argv[1];
    const passwd* account = ::getpwnam(name.c_str());
    if (!account)
        return refuse("There is no Unix account " + name + '.');
    const uid_t user = account->pw_uid;
    const gid_t primary = account->pw_gid;
    const std::vector<gid_t> groups = groupsOf(*account);
    const auto isIn = [&groups](gid_t group) { return std::ranges::count(groups, group) > 0; };
    if (!isOrdinary(user) || isIn(0))
        return refuse(name + " is a system account, or the server's own.");
    if (isIn(own.st_gid))
        return refuse(name + " is in the server's group, and could use that to become any member.");
    if (!isIn(consent))
        return refuse(name + " is not in the group " + memberGroup + ". As root, run: usermod -aG " + memberGroup + ' '
                      + name);

    argv[1] = const_cast<char*>(runner.c_str());
    return runAs(user, primary, groups, argv + 1);
}
