#pragma once

#include "app/common/protocol/SecretCopy.h"
#include "app/common/system/Child.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// What the server asks of a runner.
namespace ty::run {

constexpr int formatVersion = 1;

using sys::Variables;

struct Source {
    std::string name;
    std::string kind; ///< As in a job file.
    std::string location;
    std::string fileName; ///< Of a download.
    std::string checksum;
    bool unpacks = false;
    bool goesByName = false;      ///< Is also unpacked if the server names it like an archive.
    std::int64_t unpackLimit = 0; ///< 0 goes by the size of the archive.
    std::string ref;
    std::string endpoint;
    std::string region;
    std::string credential; ///< A key of Secrets::logins.
    std::string link;       ///< Is made to lead to the download. Of a path, the place of the job's own copy.
    std::string mountAt;    ///< Relative to the working folder, or absolute in a container.

    bool isCopied() const { return kind == "path" && !link.empty(); }
};

bool isArchiveName(const std::string& name);

struct Export {
    std::string name;
    std::string from; ///< A file or a folder.
    std::string as;   ///< The name that a file gets in the destination.
    Source to;
    std::int64_t everyMs = 0;
};

struct Container {
    std::string image; ///< Empty if the task runs on the host.
    std::string runtime;
    std::string pullPolicy;
    std::string credential;
    std::int64_t milliCpus = 0;
    std::int64_t memoryBytes = 0;
    std::int64_t sharedMemoryBytes = 0;
    std::vector<std::string> mounts;  ///< Beside the job's own folders and its sources.
    bool keepsImageFolder = false;    ///< Start in the image's WORKDIR, if it has one.
    std::vector<std::string> devices; ///< The GPUs as the whole node knows them, if the task's numbers are others.
};

/// As ty::Duty describes it.
enum class Duty { Works, Serves, WorksOrIdles };

struct Member {
    std::string name; ///< Also of its run folder, which lies beside this task's.
    Duty duty = Duty::Works;
};

struct Checkpoints {
    std::string folder;
    int keep = 0;       ///< 0 is all.
    std::string from;   ///< Is copied into the folder, if that is empty.
    std::string alsoAt; ///< For a script that looks for it where it had saved it.
};

/// An environment that the runner builds, and packages that it adds to any.
struct Packages {
    std::string folder;           ///< In the job's own. Has the link to what was built, and the added packages.
    std::string recipe;           ///< A file of the job's code, or what messages call a recipe that comes as `text`.
    std::string text;             ///< An environment.yml.
    std::vector<std::string> pip; ///< Lines of a requirements file.

    /// Leads to the environment's place in the cache.
    std::string built() const { return folder + "/built"; }
    std::string prefix() const { return built() + "/env"; }
    /// A venv of the job's own, on top of its environment.
    std::string added() const { return folder + "/added"; }
};

/// Whether the variable tells programs how to reach the internet: a proxy, certificates, or a mirror of an index.
inline bool isNetworkSetting(std::string_view name)
{
    for (const std::string_view known :
         {"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
          "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE", "GIT_SSL_CAINFO",
          "PIP_CERT", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "HF_ENDPOINT"}) {
        if (name == known)
            return true;
    }
    return false;
}

/// In a job's folder.
inline constexpr const char* packagesFolderName = ".environment";
/// Starts the lines of a task's log that come from installing packages.
inline constexpr std::string_view installLinePrefix = "[environment] ";

inline constexpr const char* checkpointPlaceholder = "{checkpoint}";

/// As the first of the arguments: what the image runs by default.
inline constexpr const char* imageCommand = "{entrypoint}";

/// Among a launch's `files`: what every Python of the job runs first.
inline constexpr const char* pythonHookFile = "python/sitecustomize.py";

struct Launch {
    int version = formatVersion;
    std::string id;     ///< Of the job, the attempt and the task.
    std::string script; ///< For a shell, whose "$@" the arguments are. If empty, the arguments are the command.
    std::vector<std::string> arguments;
    std::string workdir;
    std::string codeSource; ///< A snapshot. It is copied to ownFolder(), unless an earlier attempt has done so.
    std::string codeTarget; ///< If the command starts in a sub-folder of the copy.
    std::string codeOrigin; ///< The project that the snapshot was taken of, on whichever computer that is.
    std::vector<std::string> foldersToMake;
    std::string environmentKind;
    std::string environmentPath;
    Packages packages;
    std::string filesFrom;             ///< Another job's folder, whose results this one starts with.
    Variables baseVariables;           ///< Before the environment is activated.
    Variables variables;               ///< After it, so these win.
    bool prefersBaseVariables = false; ///< Over those of the submitting shell, since set-up lines have chosen them.
    int umask = 022;
    std::vector<int> gpus;
    std::string nvidiaSmi;
    std::int64_t stopGraceMs = 0;
    std::int64_t timeLimitMs = 0;   ///< 0 is none.
    std::int64_t idleTimeoutMs = 0; ///< 0 is none.
    std::uint64_t marker = 0;
    bool useCgroup = true;
    std::string runtimeFolder; ///< The owner's XDG_RUNTIME_DIR, through which systemd is reached.

    bool hasSecrets = false; ///< Then a line of Secrets comes first on the runner's standard input.
    bool isInPlace = false;  ///< The working folder is the user's.
    std::int64_t storageBytes = 0;
    std::vector<Source> sources;
    std::vector<Export> exports;
    Container container;
    std::string cacheFolder;
    std::map<std::string, std::string> tools; ///< The paths of curl, git, rclone, podman and docker.
    Variables toolVariables;

    // Where event files are looked for.
    std::vector<std::string> ownFolders;
    std::vector<std::string> sharedFolders; ///< Other runs may write here too.

    std::string job;
    int attempt = 1;
    std::string task;
    std::vector<Member> team; ///< All tasks of the attempt, if there are several.
    bool leads = true;        ///< Prepares what the tasks share, and tidies up.
    int restartsLeft = 0;
    std::int64_t costLimitMs = 0; ///< From the runner's start. 0 is none.
    Checkpoints checkpoints;
    std::vector<std::string> resume;          ///< Is appended to the arguments if there is a checkpoint.
    std::map<std::string, std::string> files; ///< Are written into the run folder, by these names.

    // On a cluster.
    std::string node;
    bool leadsNode = false; ///< Pulls the image for the tasks of its node.
    Container apptainer;    ///< In place of `container`. Its image may be a file.

    // In a Kubernetes pod, which is the task's container.
    bool isInPod = false;
    bool isApart = false; ///< Shares no folder with the first task, and so prepares its own.
    Source restore;       ///< Where an earlier attempt may have exported its checkpoints.

    const std::string& ownFolder() const { return codeTarget.empty() ? workdir : codeTarget; }
    /// Has Secrets::files while the job runs. The copy has links to them.
    std::string secretFolder() const;
};

/// The data folders that a script reaches as `../data` from the top of its project.
std::vector<std::string> dataBesideProject(const Launch& launch);

struct Login {
    std::string type; ///< As in the library.
    std::string username;
    std::string secret;
    std::string basic; ///< "username:secret" in Base64.
};

/// Never written to a disk except for `files`, and never put on a command line except for `arguments` and `scripts`.
struct Secrets {
    Variables variables;
    std::vector<std::string> arguments; ///< If any, these replace the launch's, in which values are masked.
    std::map<std::string, Login> logins;
    std::vector<std::string> masks;
    Variables shellVariables; ///< Of the submitting shell. They are set before the environment is activated.
    std::map<std::string, std::string> scripts; ///< What a launch's script stands for, if values in it are masked.
    SecretFileContents files;
    std::map<std::string, std::string> urls; ///< The signed ones of data sources, by the sources' names.
};

} // namespace ty::run
